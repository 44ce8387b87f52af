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

/* A symbol table has an entry size, and is linked to the section just before it. */
typedef struct {
  const char* name;
  uint32_t type;
  byte_span bytes; /* Only the size counts for SHT_NOBITS. */
  uint64_t flags;
  size_t entry_size;
  bool overlaps; /* Its header leads to the bytes of the section before it. */
} raw_elf_section;

/* The sections are numbered from 1, and all have the address 0. */
byte_span raw_elf_of(raw_elf_class elf_class, uint16_t type, uint16_t machine,
                     const raw_elf_section* sections, size_t count);

/* The contents of a section with SHF_COMPRESSED, whose header claims that size. */
byte_span raw_elf_compressed(raw_elf_class elf_class, byte_span bytes, uint64_t claimed_size);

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
