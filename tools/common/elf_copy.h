// A copy of an ELF file whose sections can be changed.
#pragma once

#include "elf_file.h"

#include <deque>
#include <vector>

namespace tools {

class ElfCopy {
public:
  struct Section {
    GElf_Shdr header;
    Bytes bytes;
    /// It lies after all that is loaded, and gets a new offset.
    bool moves;

    bool has_relocations() const { return header.sh_type == SHT_REL || header.sh_type == SHT_RELA; }
  };

  explicit ElfCopy(const ElfFile& file);

  const ElfFile& file() const { return file_; }
  std::vector<Section>& sections() { return sections_; }
  size_t names_index() const { return names_index_; }
  void set_names_index(size_t index) { names_index_ = index; }

  /// The name that a section has in the old file, or "(?)".
  const char* name_of(size_t index) const;
  /// Returns its offset in the table of section names.
  GElf_Word add_name(const char* name);
  /// One that is not loaded. It borrows the bytes.
  static Section new_section(GElf_Word name, Bytes bytes, unsigned alignment);
  /// Only a section that moves may grow.
  void set_contents(size_t index, std::vector<unsigned char> bytes);

  /// `output` names the copy in messages.
  std::vector<unsigned char> finish(const char* output);

private:
  enum class Stays : bool { no, yes };

  /// Notes that the headers describe these bytes of the old file, and returns them.
  Bytes claim(uint64_t offset, uint64_t size, Stays stays);
  void read_segments();
  void read_sections();
  /// Returns the offset of the section headers.
  uint64_t lay_out();
  void encode_file_header(unsigned char* to, uint64_t headers_offset);
  void encode_section_header(unsigned char* to, const GElf_Shdr& wide) const;

  const ElfFile& file_;
  Bytes old_;
  /// The start of the old file, which stays in place.
  uint64_t fixed_size_ = 0;
  /// The end of what its headers describe. Installers and signatures append data after that.
  uint64_t described_size_ = 0;
  std::vector<Section> sections_;
  size_t old_names_index_ = 0;
  size_t names_index_ = 0;
  std::deque<std::vector<unsigned char>> contents_;
};

} // namespace tools
