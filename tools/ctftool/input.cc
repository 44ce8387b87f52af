#include "input.h"

#include <utility>

namespace tools {
namespace {

std::string place_of_member(const char* path, const char* name, size_t index, size_t total) {
  if (total == 1)
    return path;
  return name ? formatted("%s(%s)", path, name)
              : formatted("%s(member %zu of %zu)", path, index + 1, total);
}

} // namespace

void CommonModel::require(const char* path, int model) {
  if (source_ && model_ != model)
    fail(path, "its pointers differ in size from those of %s", source_);
  if (!source_)
    source_ = path;
  model_ = model;
}

bool warn_of_unknown_order(ctf_dict_t* dict, Place place) {
  if (ctf_ext_array_order(dict) != CTF_EXT_ARRAYS_UNKNOWN)
    return false;
  for (const auto& type : types_of(dict))
    if (ctf_arinfo_t outer, inner; ctf_array_info(dict, type.id, &outer) == 0 &&
                                   ctf_array_info(dict, outer.ctr_contents, &inner) == 0 &&
                                   outer.ctr_nelems != inner.ctr_nelems) {
      report_warning(place, "array bounds may be reversed: nothing says whether GCC before 14 "
                            "wrote them");
      return true;
    }
  return false;
}

void Input::warn_of_unknown_compiler() const {
  if (dicts_.empty() || ctf_ext_arc_file_model(archive()) == 0)
    return;
  for (const InputDict& dict : dicts_)
    if (warn_of_unknown_order(dict.get(), path_))
      return;
}

std::vector<ctf_dict_t*> Input::handles() const {
  std::vector<ctf_dict_t*> all;
  for (const InputDict& dict : dicts_)
    all.push_back(dict.get());
  return all;
}

void Input::require_complete() const {
  if (!is_complete_)
    throw Reported();
  if (dicts_.empty())
    fail(path_, "this archive is empty");
}

ctf_id_t InputDict::file_id_of(ctf_id_t id) const {
  const ctf_id_t file_id = is_btf(get()) && !is_from_dwarf ? ctf_ext_type_file_id(get(), id) : 0;
  return file_id != CTF_ERR ? file_id : 0;
}

std::optional<InputDict> InputDict::outline() const {
  if (ctf_ext_parent_is_outline(get()) != 1)
    return std::nullopt;
  const char* section = format_of(get()).outline_section;
  return InputDict{another_reference(ctf_parent_dict(get())), section,
                   formatted("%s(%s)", place.c_str(), section)};
}

bool InputDict::reached_end(const Labels& labels) const {
  if (labels.error())
    report_error(place, "labels: %s", ctf_errmsg(labels.error()));
  return !labels.error();
}

Input::Input(const char* path, const Options& options, Parents& parents, Role role, DwarfForm form)
    : path_(path) {
  const auto open = role == Role::alone ? &TypeFile::open : &TypeFile::open_unless_empty;
  is_complete_ = succeeds([&] { types_ = (TypeFile(path).*open)(options.from, form); }) &&
                 (!types_ || open_dicts(options, parents));
  // A --parent that no dict needs must still be readable, and has names to show.
  if (is_complete_ && !parent_ && !succeeds([&] { note_parent(parents.given()); })) {
    is_complete_ = false;
    dicts_.clear();
  }
}

Input::~Input() {
  for (const InputDict& dict : dicts_)
    report_queued(dict.place, dict.get());
}

void Input::note_parent(const Parent* parent) {
  if (!parent)
    return;
  parent_ = parent;
  parent_dict_ = {another_reference(parent->dict.get()), parent->path.c_str(), parent->path};
}

// Not dicts_of, because a member that does not open must not hide those after it.
bool Input::open_dicts(const Options& options, Parents& parents) {
  const size_t total = ctf_archive_count(archive());
  size_t selected = 0;
  Cursor cursor;
  for (size_t index = 0; index < total; ++index) {
    const char* name = nullptr;
    int code = 0;
    Dict dict(ctf_archive_next(archive(), cursor.get(), &name, 0, &code));
    if (options.member && !(name && std::string_view(name) == options.member))
      continue;
    ++selected;
    std::string place = place_of_member(path_, name, index, total);
    if (!dict) {
      report_library_error(place, nullptr, code);
      continue;
    }
    apply_model(dict.get(), options);
    if (succeeds([&] { note_parent(parents.adopt(dict.get(), path_, place)); }))
      dicts_.push_back({std::move(dict), name, std::move(place), types_.is_from_dwarf});
  }
  if (options.member && selected == 0) {
    report_queued(path_, nullptr);
    report_error(path_, "no readable member is called '%s'", options.member);
    return false;
  }
  return dicts_.size() == selected;
}

} // namespace tools
