// No section changes its index, so symbols and relocations stay right.
#include "target_file.h"

#include "elf_copy.h"
#include "report.h"

#include <algorithm>

namespace tools {
namespace {

ElfHandle require_elf(const InputFile& file, const char* path) {
  ElfHandle elf = begin_elf(file.contents());
  if (elf_kind(elf.get()) != ELF_K_ELF)
    fail(path, "--into needs an ELF file, and this is not one");
  return elf;
}

class Replacer {
public:
  explicit Replacer(ElfCopy& copy) : copy_(copy), file_(copy.file()), sections_(copy.sections()) {}

  void put_ctf(const CtfSection& ctf) {
    const std::vector<size_t> old = sections_like(ctf.format);
    if (is_btf(ctf.format)) {
      if (old.size() == 1 && file_.holds(ctf.format.section_name, ctf.bytes))
        return;
      require_nothing_cites(old, ctf.format);
    }
    if (const char* outline = ctf.format.outline_section)
      for (const size_t stale : sections_named(outline))
        leave_out(stale);
    const size_t index = keep_one_of(old, ctf.format);
    const char* name = ctf.format.section_name;
    const GElf_Word name_offset = index != 0 && is_named(index, name)
                                      ? sections_[index].header.sh_name
                                      : copy_.add_name(name);
    ElfCopy::Section section =
        ElfCopy::new_section(name_offset, ctf.bytes, ctf.format.section_alignment);
    section.header.sh_flags = index != 0 ? sections_[index].header.sh_flags & SHF_GROUP : 0;
    section.header.sh_link = ctf.symbols ? elf_ndxscn(ctf.symbols) : 0;
    (index != 0 ? sections_[index] : sections_.emplace_back()) = section;
  }

private:
  bool is_named(size_t index, std::string_view wanted) const {
    return copy_.name_of(index) == wanted;
  }

  bool is_in_group(size_t index) const { return sections_[index].header.sh_flags & SHF_GROUP; }

  template <class Test> std::vector<size_t> sections_where(Test test) const {
    std::vector<size_t> found;
    for (size_t index = 1; index < sections_.size(); ++index)
      if (index != copy_.names_index() && test(index))
        found.push_back(index);
    return found;
  }

  std::vector<size_t> sections_named(const char* name) const {
    return sections_where([&](size_t index) { return is_named(index, name); });
  }

  /// Those among which a reader could not choose.
  std::vector<size_t> sections_like(const Format& wanted) const {
    const std::vector<const Format*> formats = all_formats();
    return sections_where([&](size_t index) {
      return std::ranges::any_of(formats, [&](const Format* format) {
        return format->from == wanted.from && is_named(index, format->section_name);
      });
    });
  }

  void require_nothing_cites(const std::vector<size_t>& old, const Format& format) const {
    const char* name = format.section_name;
    for (const char* const* dependent = format.dependent_sections; *dependent; ++dependent) {
      if (sections_named(*dependent).empty())
        continue;
      if (!old.empty())
        fail(file_.path(), "%s cannot be rewritten: section %s refers into it, and would go stale",
             name, *dependent);
      report_warning(file_.path(), "section %s was not made for the new %s", *dependent, name);
    }
    for (const size_t index : old)
      if (sections_[index].header.sh_flags & SHF_ALLOC)
        fail(file_.path(), "%s cannot be rewritten: it is loaded, so it cannot move or grow", name);
    for (size_t index = 0; index < sections_.size(); ++index)
      if (const ElfCopy::Section& section = sections_[index];
          section.has_relocations() && !section.bytes.empty() &&
          std::ranges::binary_search(old, section.header.sh_info))
        fail(file_.path(), "%s cannot be rewritten: section %s relocates it, and would go stale",
             name, copy_.name_of(index));
  }

  /// Returns the index of the section that is to hold the types, or 0. Were the others to stay,
  /// readers would choose between the old types and the new.
  size_t keep_one_of(const std::vector<size_t>& found, const Format& format) {
    if (found.empty())
      return 0;
    // A linker may discard a group, so one outside them is better.
    const size_t kept = std::ranges::min(found, {}, [&](size_t at) { return is_in_group(at); });
    bool has_seen_ctf = false;
    for (const size_t index : found) {
      if (!sections_[index].bytes.empty() && std::exchange(has_seen_ctf, true))
        report_warning(file_.path(), "section %zu also holds %s, and is left out", index,
                       title_of_from(format.from));
      if (index != kept)
        leave_out(index);
    }
    return kept;
  }

  /// A group goes on listing its member, which stays without a name or contents.
  void leave_out(size_t index) {
    ElfCopy::Section rest{};
    if (is_in_group(index)) {
      rest.header.sh_type = SHT_PROGBITS;
      rest.header.sh_flags = SHF_GROUP | SHF_EXCLUDE;
      rest.header.sh_addralign = 1;
      rest.moves = true;
    }
    sections_[index] = rest;
  }

  ElfCopy& copy_;
  const ElfFile& file_;
  std::vector<ElfCopy::Section>& sections_;
};

} // namespace

TargetFile::TargetFile(const char* path)
    : InputFile(path), ElfFile(path, require_elf(*this, path)) {}

std::vector<unsigned char> TargetFile::copy_with(const CtfSection& section,
                                                 const char* output) const {
  ElfCopy copy(*this);
  Replacer(copy).put_ctf(section);
  return copy.finish(output);
}

} // namespace tools
