// The file is copied byte for byte up to the end of its last segment, so what is loaded stays in
// place. The sections after that are packed anew.
#include "elf_copy.h"

#include "report.h"

#include <algorithm>
#include <cstring>

namespace tools {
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

} // namespace

ElfCopy::ElfCopy(const ElfFile& file) : file_(file), old_(file.image()) {
  read_segments();
  read_sections();
}

Bytes ElfCopy::claim(uint64_t offset, uint64_t size, Stays stays) {
  if (size == 0)
    return {};
  if (offset > old_.size() || size > old_.size() - offset)
    fail(file_.path(), "damaged ELF file: data at offset 0x%" PRIx64 " is cut short", offset);
  described_size_ = std::max(described_size_, offset + size);
  if (stays == Stays::yes)
    fixed_size_ = std::max(fixed_size_, offset + size);
  return old_.subspan(offset, size);
}

void ElfCopy::read_segments() {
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

void ElfCopy::read_sections() {
  size_t count = 0;
  if (elf_getshdrnum(file_.elf(), &count) < 0 || elf_getshdrstrndx(file_.elf(), &names_index_) < 0)
    file_.fail_as_damaged();
  claim(file_.header().e_shoff, count * file_.size_of(ELF_T_SHDR), Stays::no);
  const uint64_t segments_end = fixed_size_;
  for (size_t index = 0; index < count; ++index) {
    GElf_Shdr header;
    if (!gelf_getshdr(elf_getscn(file_.elf(), index), &header))
      file_.fail_as_damaged();
    const bool is_loaded = header.sh_flags & SHF_ALLOC && file_.header().e_type != ET_REL;
    const bool moves = header.sh_type != SHT_NULL && !is_loaded && header.sh_offset >= segments_end;
    const Bytes bytes =
        claim(header.sh_offset, stored_size(header), moves ? Stays::no : Stays::yes);
    sections_.push_back({header, bytes, moves});
  }
  if (sections_.front().header.sh_type != SHT_NULL)
    fail(file_.path(), "damaged ELF file: section 0 is reserved, but is in use");
  if (names_index_ >= count || sections_[names_index_].header.sh_type != SHT_STRTAB ||
      sections_[names_index_].header.sh_flags & SHF_COMPRESSED)
    fail(file_.path(), "the table of section names is missing or compressed");
  old_names_index_ = names_index_;
}

const char* ElfCopy::name_of(size_t index) const {
  const char* name = elf_strptr(file_.elf(), old_names_index_, sections_[index].header.sh_name);
  return name ? name : "(?)";
}

GElf_Word ElfCopy::add_name(const char* name) {
  Section& names = sections_[names_index_];
  const size_t offset = names.bytes.size();
  std::vector<unsigned char> longer(names.bytes.begin(), names.bytes.end());
  longer.insert(longer.end(), name, name + strlen(name) + 1);
  names.moves = true;
  set_contents(names_index_, std::move(longer));
  return offset;
}

ElfCopy::Section ElfCopy::new_section(GElf_Word name, Bytes bytes, unsigned alignment) {
  GElf_Shdr header{};
  header.sh_name = name;
  header.sh_type = SHT_PROGBITS;
  header.sh_size = bytes.size();
  header.sh_addralign = alignment;
  return {header, bytes, true};
}

void ElfCopy::set_contents(size_t index, std::vector<unsigned char> bytes) {
  Section& section = sections_[index];
  section.bytes = contents_.emplace_back(std::move(bytes));
  section.header.sh_size = section.bytes.size();
}

std::vector<unsigned char> ElfCopy::finish(const char* output) {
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

  std::vector<unsigned char> image(size);
  const auto place = [&](Bytes bytes, uint64_t offset) {
    std::copy(bytes.begin(), bytes.end(), image.data() + offset);
  };
  place(old_.first(fixed_size_), 0);
  place(appended, size - appended.size());
  encode_file_header(image.data(), headers_offset);
  for (size_t index = 0; index < sections_.size(); ++index) {
    const Section& section = sections_[index];
    if (!section.bytes.empty() &&
        (section.moves || section.bytes.data() != &old_[section.header.sh_offset]))
      place(section.bytes, section.header.sh_offset);
    encode_section_header(&image[headers_offset + index * header_size], section.header);
  }
  return image;
}

uint64_t ElfCopy::lay_out() {
  uint64_t end = fixed_size_;
  for (Section& section : sections_)
    if (section.moves) {
      section.header.sh_offset = aligned(end, section.header.sh_addralign);
      end = section.header.sh_offset + section.bytes.size();
    }
  return aligned(end, file_.size_of(ELF_T_ADDR));
}

/// A number that is too large for the file header goes in the first section header.
void ElfCopy::encode_file_header(unsigned char* to, uint64_t headers_offset) {
  const bool count_fits = sections_.size() < SHN_LORESERVE;
  const bool index_fits = names_index_ < SHN_LORESERVE;
  sections_.front().header.sh_size = count_fits ? 0 : sections_.size();
  sections_.front().header.sh_link = index_fits ? 0 : names_index_;
  const auto encode_changed = [&](auto header) {
    header.e_shoff = headers_offset;
    header.e_shnum = count_fits ? sections_.size() : 0;
    header.e_shstrndx = index_fits ? names_index_ : SHN_XINDEX;
    file_.encode(to, header, ELF_T_EHDR);
  };
  if (file_.is_64_bit())
    encode_changed(file_.header());
  else
    encode_changed(*elf32_getehdr(file_.elf()));
}

void ElfCopy::encode_section_header(unsigned char* to, const GElf_Shdr& wide) const {
  if (file_.is_64_bit())
    return file_.encode(to, wide, ELF_T_SHDR);
  const auto word = [](uint64_t value) { return static_cast<Elf32_Word>(value); };
  file_.encode(to,
               Elf32_Shdr{wide.sh_name, wide.sh_type, word(wide.sh_flags), word(wide.sh_addr),
                          word(wide.sh_offset), word(wide.sh_size), wide.sh_link, wide.sh_info,
                          word(wide.sh_addralign), word(wide.sh_entsize)},
               ELF_T_SHDR);
}

} // namespace tools
