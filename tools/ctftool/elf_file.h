// The ELF file that --into names.
#pragma once

#include "input_file.h"

#include <gelf.h>
#include <span>

namespace ctftool {

using Bytes = std::span<const unsigned char>;

/// Both are in the file's byte order, and last as long as the file is open.
struct SymbolTable {
  ctf_sect_t symbols;
  ctf_sect_t strings;
};

/// The first section of an SHT_ type, or null.
Elf_Scn* first_section(Elf* elf, GElf_Word type);

class ElfFile {
public:
  explicit ElfFile(const char* path);

  const char* path() const { return path_; }
  const InputFile& file() const { return file_; }
  Elf* elf() const { return elf_.get(); }
  const GElf_Ehdr& header() const { return header_; }
  bool is_64_bit() const { return header_.e_ident[EI_CLASS] == ELFCLASS64; }

  /// The CTF_MODEL_ and CTF_EXT_ORDER_ values that suit the file.
  int model() const { return is_64_bit() ? CTF_MODEL_LP64 : CTF_MODEL_ILP32; }
  int byte_order() const {
    return header_.e_ident[EI_DATA] == ELFDATA2MSB ? CTF_EXT_ORDER_BIG : CTF_EXT_ORDER_LITTLE;
  }

  /// The stored size of one structure of that type.
  size_t size_of(Elf_Type type) const { return gelf_fsize(elf(), type, 1, EV_CURRENT); }

  Elf_Scn* section(GElf_Word type) const { return first_section(elf(), type); }
  /// Whether the first section of that name has exactly these contents.
  bool holds(std::string_view name, Bytes bytes) const;
  /// Its .symtab, or else its .dynsym, or null.
  Elf_Scn* fullest_table() const {
    Elf_Scn* table = section(SHT_SYMTAB);
    return table ? table : section(SHT_DYNSYM);
  }
  SymbolTable symbols_in(Elf_Scn* section) const;

  /// Fails with libelf's last error.
  [[noreturn]] void fail_as_damaged() const;

private:
  const char* path_;
  InputFile file_;
  Handle<Elf, elf_end> elf_;
  GElf_Ehdr header_{};
};

} // namespace ctftool
