#include "parents.h"

#include "commands.h"
#include "walks.h"

#include <cerrno>

namespace tools {
namespace {

/// Unlike ctf_dict_open, gives the same handle as lookups across the archive do.
Dict shared_parent(ctf_archive_t* archive, const char* path) {
  auto members = dicts_of(archive);
  for (NamedDict& member : members)
    if (std::string_view(member.name) == ".ctf")
      return std::move(member.dict);
  fail_in_library(path, nullptr, members.error() ? members.error() : ECTF_ARNNAME);
}

bool has_label(ctf_dict_t* dict, const char* name) {
  ctf_lblinfo_t info;
  return ctf_label_info(dict, name, &info) == 0;
}

std::optional<std::string> base_in_directory_of(std::string_view path) {
  const std::string base = std::string(directory_of(path)) + "vmlinux";
  return access(base.c_str(), F_OK) == 0 ? std::optional(base) : std::nullopt;
}

/// A child cites the IDs, and in BTF the strings, that its parent has once it is written. So DWARF
/// is a parent only as the file that convert makes of it.
Archive reopen_as(int format, ConvertedDwarf& converted, const char* path) {
  const Dict source = shared_parent(converted.source.get(), path);
  ctf_ext_write_options_t writing{};
  writing.size = sizeof writing;
  writing.format = format;
  writing.byte_order = ctf_ext_byte_order(source.get());
  ctf_sect_t data{ctf_ext_format_info(format)->section_name, nullptr, 0, 1};
  converted.bytes.reset(ctf_ext_write(source.get(), &writing, &data.cts_size));
  if (!converted.bytes)
    fail_in_library(path, source.get(), ctf_errno(source.get()));
  data.cts_data = converted.bytes.get();

  const ctf_sect_t symbols = ctf_getsymsect(source.get());
  const ctf_sect_t strings = ctf_getstrsect(source.get());
  int code = 0;
  Archive archive(symbols.cts_data ? ctf_arc_bufopen(&data, &symbols, &strings, &code)
                                   : ctf_arc_bufopen(&data, nullptr, nullptr, &code));
  if (!archive)
    fail_in_library(path, nullptr, code);
  ctf_arc_symsect_endianness(archive.get(), writing.byte_order == CTF_EXT_ORDER_LITTLE);
  ctf_setmodel(shared_parent(archive.get(), path).get(), ctf_getmodel(source.get()));
  return archive;
}

} // namespace

std::optional<std::string> base_beside(const char* path) {
  if (is_standard_input(path))
    return std::nullopt;
  const std::optional<std::string> named = base_in_directory_of(path);
  const Malloced<char> target(realpath(path, nullptr));
  const std::optional<std::string> real = target ? base_in_directory_of(target.get()) : named;
  // Messages keep to the user's spelling where they can.
  return !real || (named && is_same_file(named->c_str(), real->c_str())) ? named : real;
}

void apply_model(ctf_dict_t* dict, const Options& options) {
  if (!options.model)
    return;
  ctf_setmodel(dict, *options.model);
  if (ctf_dict_t* parent = ctf_parent_dict(dict))
    ctf_setmodel(parent, *options.model);
}

void import_parent(ctf_dict_t* dict, Place place, ctf_dict_t* parent, const char* name) {
  const char* label = ctf_ext_parent_label(dict);
  if (label && *label && !has_label(parent, label))
    report_warning(place, "made against the label '%s', which the parent lacks", label);
  // A raw dict does not record its data model, so it takes the other's.
  if (!ctf_ext_model_is_known(dict))
    ctf_setmodel(dict, ctf_getmodel(parent));
  else if (!ctf_ext_model_is_known(parent))
    ctf_setmodel(parent, ctf_getmodel(dict));
  if (ctf_import(dict, parent) == 0)
    return;
  const int code = ctf_errno(dict);
  if (!is_btf(dict) || (code != EINVAL && code != ECTF_DMODEL))
    fail_in_library(place, dict, code);
  report_queued(place, dict);
  fail(place, "%s is the wrong base%s; name the right one with --parent", name,
       code == ECTF_DMODEL ? ", with pointers of another size" : "");
}

Parents::~Parents() {
  for (const Parent& parent : opened_)
    report_queued(parent.path, parent.dict.get());
}

const Parent* Parents::given() {
  if (options_.parent && !given_)
    given_ =
        &add(options_.parent, TypeFile(options_.parent).open(options_.from, DwarfForm::annotated),
             CTF_EXT_FORMAT_BTF);
  return given_;
}

const Parent& Parents::to_uniquify_against(int format) {
  const char* path = options_.uniquify;
  if (const Parent* known = find(identity_of(path), format))
    return *known;
  const Format& wanted = *ctf_ext_format_info(format);
  const DwarfForm form = dwarf_form_for(wanted);
  TypeFile file(path);
  FileTypes types = file.open_if_present(wanted.from, form);
  if (types)
    return add(path, std::move(types), format);
  types = file.open(CTF_EXT_FROM_ANY, form);
  const bool may_have_dwarf_too =
      !types.is_from_dwarf && ctf_ext_arc_file_model(types.archive.get());
  if (options_.from == from_dwarf && may_have_dwarf_too)
    if (FileTypes dwarf = file.open_if_present(from_dwarf, form))
      types = std::move(dwarf);
  return add(path, std::move(types), format);
}

const Parent* Parents::adopt(ctf_dict_t* dict, const char* path, Place place) {
  const bool has_outline = ctf_ext_parent_is_outline(dict) == 1;
  if (!ctf_parent_name(dict) || (ctf_parent_dict(dict) && !(has_outline && options_.parent)))
    return nullptr;
  if (!options_.parent && !is_btf(dict)) {
    if (!(options_.command->bit & for_viewers))
      fail(place, "this is a child of '%s'; name that file with --parent", ctf_parent_name(dict));
    report_warning(place,
                   "this is a child of '%s', whose types are unknown; name that file with --parent",
                   ctf_parent_name(dict));
    return nullptr;
  }
  const std::optional<std::string> file = options_.parent ? options_.parent : base_beside(path);
  if (!file)
    fail(place,
         "this is split BTF, and there is no vmlinux beside it; name its base with --parent");
  const Parent& parent = open_for_child(file->c_str(), ctf_ext_format(dict), place);
  import_parent(dict, place, parent.dict.get(), parent.path.c_str());
  return &parent;
}

ctf_dict_t* Parents::shared_with_children(ctf_dict_t* dict, const char* path) const {
  const Parent* same = is_btf(dict) ? find(identity_of(path), CTF_EXT_FORMAT_BTF) : nullptr;
  return same ? same->dict.get() : dict;
}

void Parents::restore_models() const {
  for (const Parent& parent : opened_)
    ctf_setmodel(parent.dict.get(), parent.model);
}

const Parent* Parents::find(FileIdentity file, int format) const {
  const int from = ctf_ext_format_info(format)->from;
  for (const Parent& parent : opened_)
    if (parent.file == file && (parent.is_from_dwarf() ? ctf_ext_format(parent.dict.get()) == format
                                                       : format_of(parent.dict.get()).from == from))
      return &parent;
  return nullptr;
}

const Parent& Parents::add(const char* path, FileTypes types, int format) {
  ConvertedDwarf converted;
  Archive archive = std::move(types.archive);
  if (types.is_from_dwarf) {
    converted.source = std::move(archive);
    archive = reopen_as(format, converted, path);
  }
  Dict dict = shared_parent(archive.get(), path);
  if (ctf_parent_name(dict.get()) && is_btf(dict.get()))
    fail(path, "this is split BTF itself, so it cannot be a parent");
  if (const char* name = ctf_parent_name(dict.get()))
    fail(path, "this is a child of '%s', so it cannot be a parent", name);
  if (is_btf(dict.get()) && ctf_archive_count(archive.get()) > 1)
    report_warning(path, "only the first of its joined sections is the base; convert merges them");
  apply_model(dict.get(), options_);
  const int model = ctf_getmodel(dict.get());
  opened_.push_back(
      {path, identity_of(path), std::move(converted), std::move(archive), std::move(dict), model});
  return opened_.back();
}

const Parent& Parents::open_for_child(const char* path, int format, Place child) {
  if (const Parent* known = find(identity_of(path), format))
    return *known;
  const Format& wanted = *ctf_ext_format_info(format);
  const DwarfForm form = dwarf_form_for(wanted);
  TypeFile file(path);
  FileTypes types = file.open_if_present(wanted.from, form);
  // Where there are other types, nothing tells whether the child was made against those.
  if (!types && !file.stored(CTF_EXT_FROM_ANY))
    types = file.open_if_present(from_dwarf, form);
  if (!types)
    fail(child, "its parent must be %s too, and %s has none", title_of_from(wanted.from), path);
  return add(path, std::move(types), format);
}

} // namespace tools
