// Writing a copy of an ELF file with new CTF.
#pragma once

#include "elf_file.h"

#define GNU_SECTION ".ctf"
#define SUN_SECTION ".SUNW_ctf"

struct ctf_section {
  const char* name;
  const void* bytes;
  size_t size;
  /// The symbol table for sh_link, or NULL.
  Elf_Scn* symbols;
};

/// The section takes the place of the file's CTF in either dialect, or is added. Reports failure.
bool write_elf_copy(const struct elf_file* file, const struct ctf_section* section,
                    const char* path);
