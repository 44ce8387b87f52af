#include "target.h"

#include "paths.h"
#include "removal.h"
#include "support/signals.h"
#include "walks.h"

#include <cerrno>

namespace tools {
namespace {

bool is_for_debuggers(std::string_view name) {
  return name.starts_with(".debug") || name.starts_with(".zdebug") || name.starts_with(".stab");
}

void warn_of_cut_enums(ctf_dict_t* dict, unsigned most, const char* path) {
  for (const ListedType& type : types_of(dict))
    if (const int count =
            ctf_type_kind(dict, type.id) == CTF_K_ENUM ? ctf_member_count(dict, type.id) : 0;
        std::cmp_greater(count, most)) {
      const char* name = ctf_type_name_raw(dict, type.id);
      report_warning(path, "enum %s has too many values: %d > %u, truncating",
                     name && *name ? name : "(anon)", count, most);
    }
}

[[noreturn]] void fail_to_write(ctf_dict_t* dict, const ctf_ext_write_options_t& options,
                                const char* path) {
  const int code = ctf_errno(dict);
  report_library_error(path, dict, code);
  if (code == ECTF_FULL)
    fail(path,
         "to have fewer types, merge with -d against a file that has the common ones%s, split the "
         "file, or compile with -feliminate-unused-debug-types; FreeBSD's version 3 and GNU's CTF, "
         "which ctftool convert writes, have room for all",
         options.parent ? " (this parent has too few)" : "");
  if (code == ECTF_DTFULL && !(options.flags & CTF_EXT_WRITE_CUT_ENUMS))
    fail(path, "if that is an enum, ctfconvert -s cuts it short");
  throw Reported();
}

/// As ctf_ext_replace_file, but the other names of a file, such as a compiler cache's, keep the old
/// bytes.
int replace_name(const char* path, Bytes bytes, int like) {
  struct stat status {};
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_nlink == 1)
    return ctf_ext_replace_file(path, bytes.data(), bytes.size(), like);
  const Malloced<char> real(realpath(path, nullptr));
  if (!real)
    return errno;
  const std::string sibling =
      std::string(directory_of(real.get())) + formatted(".ctf-%d", getpid());
  const ctf::BlockedSignals until_it_is_gone;
  int code = ctf_ext_replace_file(sibling.c_str(), bytes.data(), bytes.size(), like);
  if (code == 0 && rename(sibling.c_str(), real.get()) != 0) {
    code = errno;
    unlink(sibling.c_str());
  }
  return code;
}

void print_counts(ctf_dict_t* dict, size_t size, const char* path) {
  size_t types = 0;
  for ([[maybe_unused]] const ListedType& type : types_of(dict))
    ++types;
  print_line("%s: %zu distinct types were read, and %zu bytes of CTF written", path, types, size);
}

} // namespace

void report_losses(const Call& call, const char* path, ctf_dict_t* dict) {
  call.has(Meaning::verbose) ? report_queued(path, dict) : discard_queued(dict);
}

Target::Target(const Call& call, const OpenFile& file, const ElfFile& elf)
    : call_(call), file_(file), elf_(elf),
      table_section_(call.has(Meaning::uses_dynsym) ? elf.section(SHT_DYNSYM)
                                                    : elf.fullest_table()) {
  if (table_section_)
    table_ = elf.symbols_in(table_section_);
  else if (call.has(Meaning::uses_dynsym))
    fail(elf.path(), "-s needs a dynamic symbol table, and there is none");
}

ctf_ext_write_options_t Target::default_options(const char* label, bool compresses) {
  ctf_ext_write_options_t options{};
  options.size = sizeof options;
  options.format = call_.system().format;
  options.byte_order = options.symbol_order = elf_.byte_order();
  options.compress = compresses;
  options.flags =
      call_.family().write_flags | (call_.has(Meaning::cuts_enums) ? CTF_EXT_WRITE_CUT_ENUMS : 0);
  if (table_section_) {
    options.symbols = &table_.symbols;
    options.strings = &table_.strings;
  }
  if (label) {
    label_.name = label;
    options.labels = &label_;
    options.label_count = 1;
  }
  return options;
}

std::vector<unsigned char> Target::copy_with(Bytes ctf, const ctf_ext_format_info_t& format,
                                             const char* path) const {
  ElfCopy copy(elf_);
  std::vector<ElfCopy::Section>& sections = copy.sections();
  std::vector<bool> goes(sections.size());
  std::optional<GElf_Word> name;
  for (size_t index = 1; index < sections.size(); ++index) {
    const GElf_Shdr& header = sections[index].header;
    const std::string_view own_name = copy.name_of(index);
    if (own_name == format.section_name)
      name = header.sh_name;
    const bool is_unwanted = (is_for_debuggers(own_name) && !call_.has(Meaning::keeps_debug)) ||
                             (header.sh_type == SHT_SYMTAB && call_.has(Meaning::uses_dynsym));
    goes[index] =
        own_name == format.section_name || (is_unwanted && !(header.sh_flags & SHF_ALLOC));
  }
  const std::vector<GElf_Word> new_indexes = remove_sections(copy, std::move(goes));
  sections.push_back(ElfCopy::new_section(name ? *name : copy.add_name(format.section_name), ctf,
                                          format.section_alignment));
  if (table_section_)
    sections.back().header.sh_link = new_indexes[elf_ndxscn(table_section_)];
  return copy.finish(path);
}

void Target::write(ctf_dict_t* dict, const ctf_ext_write_options_t& options,
                   const char* path) const {
  const ctf_ext_format_info_t& format = *ctf_ext_format_info(options.format);
  // What a merge says of labels and names does not hold for this format.
  discard_queued(dict);
  size_t size = 0;
  const Malloced<unsigned char> ctf(ctf_ext_write(dict, &options, &size));
  if (!ctf)
    fail_to_write(dict, options, elf_.path());
  report_losses(call_, elf_.path(), dict);
  warn_of_cut_enums(dict, format.most_items, elf_.path());

  const std::vector<unsigned char> copy = copy_with({ctf.get(), size}, format, path);
  if (const int code = replace_name(path, copy, file_.descriptor()))
    fail_with_errno(path, code);
  if (call_.has(Meaning::verbose))
    print_counts(dict, size, path);
}

} // namespace tools
