/* Assembles ELF symbol tables and small object files of either class and byte order. */
#ifndef TESTS_RAW_ELF_H
#define TESTS_RAW_ELF_H

#include <ctf-api.h>

#include "raw_bytes.h"

typedef struct {
  bool is_64_bit;
  bool big_endian;
} raw_elf_class;

enum { RAW_ELF_CLASS_COUNT = 4 };
raw_elf_class raw_elf_class_at(int index);

typedef struct {
  raw_elf_class elf_class;
  raw_buffer entries, names;
  ctf_sect_t symbols, strings; /* Views of the above, valid until the next symbol is added. */
} raw_symtab;

/* Starts with the null symbol. The first form is 64-bit, in the host's byte order. */
raw_symtab* raw_symtab_new(void);
raw_symtab* raw_symtab_new_as(raw_elf_class elf_class);

/* Both add a global symbol of an STT_ type and return its index. */
unsigned long raw_symbol(raw_symtab* table, const char* name, int type);
unsigned long raw_symbol_at(raw_symtab* table, const char* name, int type, unsigned section,
                            uint32_t value);

/* Sections that are left unset are left out. */
typedef struct {
  raw_elf_class elf_class;
  byte_span ctf;
  byte_span btf;
  byte_span btf_base;
  byte_span comment;
  byte_span debug_link;
  const raw_symtab* symtab;
  const raw_symtab* dynsym;
} raw_elf_contents;

byte_span raw_elf(raw_elf_contents contents);

#endif
