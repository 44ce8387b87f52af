// The section table of an ELF file of either class and byte order. libelf cannot read through
// a caller's BFD, so this serves both ways of opening, and spares every linker run a library.
#pragma once

#include "container/source.h"
#include "model/strings.h"

#include <vector>

namespace ctf {

struct ElfSection {
  const char* name;
  uint32_t type;
  uint64_t flags;
  uint64_t offset;
  uint64_t size;
  uint32_t link;
  uint64_t alignment;
  uint64_t address;
};

struct ElfSegment {
  uint32_t type;
  uint64_t offset;
  uint64_t size;
  uint64_t alignment;
  uint64_t address;
};

bool has_elf_magic(const Source& source);

class ElfFile {
public:
  /// `path` is for messages. Both arguments must outlive this.
  ElfFile(const Source& source, const char* path);

  const Source& source() const { return source_; }
  const char* path() const { return path_; }
  bool is_64_bit() const { return is_64_bit_; }
  endian order() const { return order_; }
  bool is_executable() const { return is_executable_; }
  uint16_t machine() const { return machine_; }

  /// Each is null if there is no such section.
  const ElfSection* named(std::string_view name) const;
  const ElfSection* of_type(uint32_t type) const;
  const ElfSection* linked_from(const ElfSection& section) const;

  std::vector<const ElfSection*> all_named(std::string_view name) const;
  /// Whether the section is listed without contents, as in a separate debug file.
  bool is_emptied(std::string_view name) const;

  std::span<const ElfSection> sections() const { return sections_; }
  /// Reads the program headers. Empty if they are damaged.
  std::vector<ElfSegment> segments() const;
  /// For a file without a section table: finds .dynsym and .dynstr where its debug file says.
  void locate_dynamic_symbols(const ElfFile& debug);

  /// Expands a compressed section.
  Buffer read(const ElfSection& section) const;

private:
  template <class Ehdr, class Shdr> void read_section_table();
  template <class Ehdr, class Phdr> std::vector<ElfSegment> read_segments() const;
  Buffer read_part(uint64_t offset, uint64_t size, const char* part) const;
  [[noreturn]] void reject(const char* part, uint64_t offset, const char* problem) const;

  const Source& source_;
  const char* path_;
  bool is_64_bit_ = false;
  endian order_ = endian::native;
  bool is_executable_ = false;
  uint16_t machine_ = 0;
  Buffer names_;
  std::vector<ElfSection> sections_;
};

} // namespace ctf
