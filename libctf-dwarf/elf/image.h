// An ELF file, as libelf reads it. It is for one thread at a time, but the bytes that it gives are
// for any.
#pragma once

#include "elf/budget.h"
#include "elf/contents.h"

#include <gelf.h>

#include <string>

namespace ctf::dwarf {

struct SectionHeader : GElf_Shdr {
  const char* name;
};

class Image {
public:
  /// `label` is for messages. `directory` is where the files that this one names are sought.
  Image(Contents contents, std::string label, std::string directory, Budget& budget);

  const char* label() const { return label_.c_str(); }
  const std::string& directory() const { return directory_; }
  const Contents& contents() const { return contents_; }
  Budget& budget() const { return budget_; }

  bool is_64_bit() const { return header_.e_ident[EI_CLASS] == ELFCLASS64; }
  endian order() const {
    return header_.e_ident[EI_DATA] == ELFDATA2MSB ? endian::big : endian::little;
  }
  uint16_t machine() const { return header_.e_machine; }
  bool is_relocatable() const { return header_.e_type == ET_REL; }

  std::span<const SectionHeader> sections() const { return sections_; }
  /// Each gives the index of the first such section that has contents, or 0.
  uint32_t named(std::string_view name) const;
  uint32_t of_type(uint32_t type) const;
  /// The section that relocates that one, or 0.
  uint32_t relocations_for(uint32_t index) const { return relocations_[index]; }
  /// Expanded, if it is compressed. Empty for index 0.
  Bytes bytes_of(uint32_t index);

  /// In hexadecimal; empty if there is none.
  std::string build_id() const;
  /// The name in .gnu_debuglink, or null.
  const char* debug_link(uint32_t& checksum) const;

  [[noreturn]] void reject(const char* part, const char* problem) const;

private:
  [[noreturn]] void fail_in_libelf(const char* part) const;
  Bytes data_of(const Elf_Data* data, const char* part) const;
  Bytes expand(Elf_Scn* section, const SectionHeader& header, Bytes stored);

  Contents contents_;
  std::string label_;
  std::string directory_;
  Budget& budget_;
  std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, elf_end};
  GElf_Ehdr header_{};
  std::vector<SectionHeader> sections_;
  std::vector<uint32_t> relocations_;
  std::vector<std::optional<Bytes>> loaded_;
  std::vector<Buffer> expanded_;
};

} // namespace ctf::dwarf
