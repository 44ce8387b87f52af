// The file is copied byte for byte up to the end of its last segment, so what is loaded cannot
// change. The sections after that are packed anew. No section changes its index, so symbols and
// relocations stay right.
#include "elf_copy.h"

#include "report.h"

#include <algorithm>
#include <cstring>

namespace ctftool {
namespace {

uint64_t aligned(uint64_t offset, uint64_t alignment) {
  // A section outside every segment is never mapped, and gains nothing from more.
  constexpr uint64_t max_alignment = 4096;
  alignment = std::clamp<uint64_t>(alignment, 1, max_alignment);
  return (offset + alignment - 1) / alignment * alignment;
}

uint64_t stored_size(const GElf_Shdr& header) {
  return header.sh_type == SHT_NOBITS || header.sh_type == SHT_NULL ? 0 : header.sh_size;
}

class ElfCopy {
public:
  explicit ElfCopy(const ElfFile& file) : file_(file) {
    size_t size = 0;
    const char* start = elf_rawfile(file.elf(), &size);
    if (!start)
      file.fail_as_damaged();
    old_ = {reinterpret_cast<const unsigned char*>(start), size};
    read_segments();
    read_sections();
  }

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
    GElf_Shdr header{};
    header.sh_name =
        index != 0 && is_named(index, name) ? sections_[index].header.sh_name : add_name(name);
    header.sh_type = SHT_PROGBITS;
    header.sh_flags = index != 0 ? sections_[index].header.sh_flags & SHF_GROUP : 0;
    header.sh_size = ctf.bytes.size();
    header.sh_link = ctf.symbols ? elf_ndxscn(ctf.symbols) : 0;
    header.sh_addralign = ctf.format.section_alignment;
    (index != 0 ? sections_[index] : sections_.emplace_back()) = {header, ctf.bytes, true};
  }

  std::vector<unsigned char> finish(const char* output) {
    const uint64_t headers_offset = lay_out();
    const size_t header_size = file_.size_of(ELF_T_SHDR);
    const Bytes appended = old_.subspan(described_size_);
    const uint64_t size = headers_offset + sections_.size() * header_size + appended.size();
    if (size > (file_.is_64_bit() ? SIZE_MAX : UINT32_MAX))
      fail(output, "the result is too large for a 32-bit file");
    if (!appended.empty())
      report_warning(file_.path(),
                     "the %zu bytes after the ELF data move to the end of the copy; a signature "
                     "there no longer holds",
                     appended.size());
    // A count too large for the file header goes in the first section header.
    const bool count_fits = sections_.size() < SHN_LORESERVE;
    sections_.front().header.sh_size = count_fits ? 0 : sections_.size();

    std::vector<unsigned char> image(size);
    const auto place = [&](Bytes bytes, uint64_t offset) {
      std::copy(bytes.begin(), bytes.end(), image.data() + offset);
    };
    place(old_.first(fixed_size_), 0);
    place(appended, size - appended.size());
    encode_file_header(image.data(), headers_offset, count_fits ? sections_.size() : 0);
    for (size_t index = 0; index < sections_.size(); ++index) {
      const Section& section = sections_[index];
      if (section.moves)
        place(section.bytes, section.header.sh_offset);
      encode_section_header(&image[headers_offset + index * header_size], section.header);
    }
    return image;
  }

private:
  struct Section {
    GElf_Shdr header;
    Bytes bytes;
    bool moves;
  };

  enum class Stays : bool { no, yes };

  /// Notes that the headers describe these bytes of the old file, and returns them.
  Bytes claim(uint64_t offset, uint64_t size, Stays stays) {
    if (size == 0)
      return {};
    if (offset > old_.size() || size > old_.size() - offset)
      fail(file_.path(), "damaged ELF file: data at offset 0x%" PRIx64 " is cut short", offset);
    described_size_ = std::max(described_size_, offset + size);
    if (stays == Stays::yes)
      fixed_size_ = std::max(fixed_size_, offset + size);
    return old_.subspan(offset, size);
  }

  void read_segments() {
    size_t count = 0;
    if (elf_getphdrnum(file_.elf(), &count) < 0)
      file_.fail_as_damaged();
    claim(0, file_.size_of(ELF_T_EHDR), Stays::yes);
    claim(file_.header().e_phoff, count * file_.size_of(ELF_T_PHDR), Stays::yes);
    for (size_t index = 0; index < count; ++index) {
      GElf_Phdr segment;
      if (!gelf_getphdr(file_.elf(), static_cast<int>(index), &segment))
        file_.fail_as_damaged();
      claim(segment.p_offset, segment.p_filesz, Stays::yes);
    }
  }

  void read_sections() {
    size_t count = 0;
    if (elf_getshdrnum(file_.elf(), &count) < 0 ||
        elf_getshdrstrndx(file_.elf(), &names_index_) < 0)
      file_.fail_as_damaged();
    claim(file_.header().e_shoff, count * file_.size_of(ELF_T_SHDR), Stays::no);
    const uint64_t segments_end = fixed_size_;
    for (size_t index = 0; index < count; ++index) {
      GElf_Shdr header;
      if (!gelf_getshdr(elf_getscn(file_.elf(), index), &header))
        file_.fail_as_damaged();
      const bool is_loaded = header.sh_flags & SHF_ALLOC && file_.header().e_type != ET_REL;
      const bool moves =
          header.sh_type != SHT_NULL && !is_loaded && header.sh_offset >= segments_end;
      const Bytes bytes =
          claim(header.sh_offset, stored_size(header), moves ? Stays::no : Stays::yes);
      sections_.push_back({header, bytes, moves});
    }
    if (sections_.front().header.sh_type != SHT_NULL)
      fail(file_.path(), "damaged ELF file: section 0 is reserved, but is in use");
    if (names_index_ >= count || sections_[names_index_].header.sh_type != SHT_STRTAB ||
        sections_[names_index_].header.sh_flags & SHF_COMPRESSED)
      fail(file_.path(), "the table of section names is missing or compressed");
  }

  bool is_named(size_t index, std::string_view wanted) const {
    const char* name = elf_strptr(file_.elf(), names_index_, sections_[index].header.sh_name);
    return name && name == wanted;
  }

  bool is_in_group(size_t index) const { return sections_[index].header.sh_flags & SHF_GROUP; }

  template <class Test> std::vector<size_t> sections_where(Test test) const {
    std::vector<size_t> found;
    for (size_t index = 1; index < sections_.size(); ++index)
      if (index != names_index_ && test(index))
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
    for (const auto& [header, bytes, moves] : sections_)
      if ((header.sh_type == SHT_REL || header.sh_type == SHT_RELA) && !bytes.empty() &&
          std::ranges::binary_search(old, header.sh_info)) {
        const char* relocations = elf_strptr(file_.elf(), names_index_, header.sh_name);
        fail(file_.path(), "%s cannot be rewritten: section %s relocates it, and would go stale",
             name, relocations ? relocations : "(?)");
      }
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
    Section rest{};
    if (is_in_group(index)) {
      rest.header.sh_type = SHT_PROGBITS;
      rest.header.sh_flags = SHF_GROUP | SHF_EXCLUDE;
      rest.header.sh_addralign = 1;
      rest.moves = true;
    }
    sections_[index] = rest;
  }

  GElf_Word add_name(const char* name) {
    Section& names = sections_[names_index_];
    const size_t offset = names.bytes.size();
    new_names_.assign(names.bytes.begin(), names.bytes.end());
    new_names_.insert(new_names_.end(), name, name + strlen(name) + 1);
    names.bytes = new_names_;
    names.header.sh_size = new_names_.size();
    names.moves = true;
    return offset;
  }

  /// Returns the offset of the section headers.
  uint64_t lay_out() {
    uint64_t end = fixed_size_;
    for (Section& section : sections_)
      if (section.moves) {
        section.header.sh_offset = aligned(end, section.header.sh_addralign);
        end = section.header.sh_offset + section.bytes.size();
      }
    return aligned(end, file_.size_of(ELF_T_ADDR));
  }

  /// Stores a structure of the file's class in the file's byte order.
  template <class Structure> void encode(unsigned char* to, Structure from, Elf_Type type) const {
    Elf_Data source{};
    source.d_buf = &from;
    source.d_type = type;
    source.d_size = sizeof from;
    source.d_version = EV_CURRENT;
    Elf_Data target = source;
    target.d_buf = to;
    if (!gelf_xlatetof(file_.elf(), &target, &source, file_.header().e_ident[EI_DATA]))
      file_.fail_as_damaged();
  }

  void encode_file_header(unsigned char* to, uint64_t headers_offset, GElf_Half count) const {
    const auto encode_changed = [&](auto header) {
      header.e_shoff = headers_offset;
      header.e_shnum = count;
      encode(to, header, ELF_T_EHDR);
    };
    if (file_.is_64_bit())
      encode_changed(file_.header());
    else
      encode_changed(*elf32_getehdr(file_.elf()));
  }

  void encode_section_header(unsigned char* to, const GElf_Shdr& wide) const {
    if (file_.is_64_bit())
      return encode(to, wide, ELF_T_SHDR);
    const auto word = [](uint64_t value) { return static_cast<Elf32_Word>(value); };
    encode(to,
           Elf32_Shdr{wide.sh_name, wide.sh_type, word(wide.sh_flags), word(wide.sh_addr),
                      word(wide.sh_offset), word(wide.sh_size), wide.sh_link, wide.sh_info,
                      word(wide.sh_addralign), word(wide.sh_entsize)},
           ELF_T_SHDR);
  }

  const ElfFile& file_;
  Bytes old_;
  /// The start of the old file, which stays in place.
  uint64_t fixed_size_ = 0;
  /// The end of what its headers describe. Installers and signatures append data after that.
  uint64_t described_size_ = 0;
  std::vector<Section> sections_;
  size_t names_index_ = 0;
  std::vector<unsigned char> new_names_;
};

} // namespace

std::vector<unsigned char> copy_with_section(const ElfFile& file, const CtfSection& section,
                                             const char* output) {
  ElfCopy copy(file);
  copy.put_ctf(section);
  return copy.finish(output);
}

} // namespace ctftool
