// The ELF file that --into names.
#pragma once

#include <ctf-api.h>
#include <gelf.h>
#include <stdbool.h>
#include <sys/stat.h>

struct elf_file {
  const char* path;
  int descriptor;
  struct stat status;
  Elf* elf;
  GElf_Ehdr header;
};

/// Reports failure. Closing is needed after any open, and is harmless on a zeroed structure.
bool elf_file_open(struct elf_file* file, const char* path);
void elf_file_close(struct elf_file* file);

/// Reports libelf's last error. Returns false.
bool elf_file_fail(const struct elf_file* file);

/// The CTF_MODEL_ and CTF_EXT_ORDER_ values that suit the file.
int elf_file_model(const struct elf_file* file);
int elf_file_order(const struct elf_file* file);

/// The first section of an SHT_ type, or NULL.
Elf_Scn* elf_file_section(const struct elf_file* file, GElf_Word type);

/// A symbol table and its strings, in the file's byte order. Reports failure.
bool elf_file_symbols(const struct elf_file* file, Elf_Scn* table, ctf_sect_t* symbols,
                      ctf_sect_t* strings);
