// An ELF file that a command reads or copies.
#pragma once

#include "handles.h"
#include "report.h"

#include <gelf.h>
#include <span>
#include <string>

namespace tools {

using Bytes = std::span<const unsigned char>;

/// Both are in the file's byte order, and last as long as the file is open.
struct SymbolTable {
  ctf_sect_t symbols;
  ctf_sect_t strings;
};

using ElfHandle = Handle<Elf, elf_end>;

/// Maps a file of any kind. Null if it cannot be read.
ElfHandle begin_elf(int descriptor);

/// The first section of an SHT_ type, or null.
Elf_Scn* first_section(Elf* elf, GElf_Word type);

class ElfFile {
public:
  /// The handle must be of an ELF file. `path` is for messages.
  ElfFile(std::string path, ElfHandle elf);

  const char* path() const { return path_.c_str(); }
  Bytes image() const;
  Elf* elf() const { return elf_.get(); }
  const GElf_Ehdr& header() const { return header_; }
  bool is_64_bit() const { return header_.e_ident[EI_CLASS] == ELFCLASS64; }

  /// The CTF_MODEL_ and CTF_EXT_ORDER_ values that suit the file.
  int model() const { return is_64_bit() ? CTF_MODEL_LP64 : CTF_MODEL_ILP32; }
  int byte_order() const {
    return header_.e_ident[EI_DATA] == ELFDATA2MSB ? CTF_EXT_ORDER_BIG : CTF_EXT_ORDER_LITTLE;
  }

  /// Fails if the dict, which comes from `place`, has pointers of another size.
  void require_model_of(ctf_dict_t* dict, Place place) const;

  /// The stored size of one structure of that type.
  size_t size_of(Elf_Type type) const { return gelf_fsize(elf(), type, 1, EV_CURRENT); }

  Elf_Scn* section(GElf_Word type) const { return first_section(elf(), type); }
  /// The first of that name, or null.
  Elf_Scn* section(std::string_view name) const;
  /// Whether the first section of that name has exactly these contents.
  bool holds(std::string_view name, Bytes bytes) const;
  /// Its .symtab, or else its .dynsym, or null.
  Elf_Scn* fullest_table() const {
    Elf_Scn* table = section(SHT_SYMTAB);
    return table ? table : section(SHT_DYNSYM);
  }
  SymbolTable symbols_in(Elf_Scn* section) const;

  /// Both are for a structure of the file's class, which is stored in the file's byte order.
  template <class Structure> Structure decode(const unsigned char* from, Elf_Type type) const {
    Structure decoded;
    translate(gelf_xlatetom, &decoded, from, sizeof decoded, type);
    return decoded;
  }
  template <class Structure> void encode(unsigned char* to, Structure from, Elf_Type type) const {
    translate(gelf_xlatetof, to, &from, sizeof from, type);
  }

  /// Fails with libelf's last error.
  [[noreturn]] void fail_as_damaged() const;

private:
  void translate(decltype(gelf_xlatetom)* direction, void* to, const void* from, size_t size,
                 Elf_Type type) const;

  std::string path_;
  ElfHandle elf_;
  GElf_Ehdr header_{};
};

} // namespace tools
