/* Assembles DWARF DIE by DIE, and ELF files that hold it. Nothing is checked, so damaged files are
   as easy to make as valid ones. */
#ifndef TESTS_RAW_DWARF_H
#define TESTS_RAW_DWARF_H

#include <dwarf.h>

#include "raw_elf.h"

/* A reference leads to the DIE whose label is `value`, or to the start of .debug_info if that is 0,
   and then `bias` bytes further. Strings take `text`. A block takes `value` bytes of `text`. */
typedef struct {
  unsigned name, form;
  uint64_t value;
  const char* text;
  int64_t bias;
  unsigned indirections; /* How often DW_FORM_indirect comes before the form. */
} raw_attribute;

enum { RAW_TEXT_SECTION = 1, RAW_DATA_SECTION };

/* The fields before `info` can be changed between units. */
typedef struct {
  raw_elf_class elf_class;
  int version;
  bool has_long_offsets;
  /* Abbreviation n, from 0, has the code first_code + n * code_step. */
  uint64_t first_code, code_step;
  uint64_t abbreviation_offset; /* For the headers of units. */
  const char* suffix;           /* Of the sections' names, such as ".dwo". */
  bool is_compressed;
  raw_symtab* symtab;

  raw_buffer info, abbreviations, strings, string_offsets;
  raw_buffer abbreviation_starts, labels, references, sections;
  size_t unit_start;
} raw_dwarf;

/* Version 5. The first form is 64-bit, in the host's byte order. */
raw_dwarf* raw_dwarf_new(void);
raw_dwarf* raw_dwarf_new_as(raw_elf_class elf_class);

/* Starts a unit of a DW_UT_ kind. Those that have no ID or type ignore them. */
void raw_unit_header(raw_dwarf* dwarf, int kind, uint64_t id, unsigned type_label);
/* Gives the unit its length. */
void raw_unit_seal(raw_dwarf* dwarf);
/* A header, and the DIE of a C unit whose children follow. */
void raw_unit(raw_dwarf* dwarf, const char* name);
/* Ends the children of that DIE, and seals the unit. */
void raw_unit_end(raw_dwarf* dwarf);

/* A label is a small number, or 0 for none. Attributes whose name is 0 are left out. */
void raw_die(raw_dwarf* dwarf, unsigned label, unsigned tag, bool has_children,
             const raw_attribute* attributes, size_t count);
void raw_children_end(raw_dwarf* dwarf);
/* In .debug_info. */
size_t raw_label_offset(const raw_dwarf* dwarf, unsigned label);

#define DIE(dwarf, label, tag, ...)                                                                \
  raw_die(dwarf, label, DW_TAG_##tag, false, RAW_LIST(raw_attribute, {0}, __VA_ARGS__))
#define PARENT_DIE(dwarf, label, tag, ...)                                                         \
  raw_die(dwarf, label, DW_TAG_##tag, true, RAW_LIST(raw_attribute, {0}, __VA_ARGS__))

#define AT(what, how, number)                                                                      \
  ((raw_attribute){.name = DW_AT_##what, .form = DW_FORM_##how, .value = (number)})
#define TEXT_AT(what, how, words)                                                                  \
  ((raw_attribute){.name = DW_AT_##what, .form = DW_FORM_##how, .text = (words)})
#define NAMED(words) TEXT_AT(name, string, words)
#define TYPED(label) AT(type, ref4, label)
#define SIZED(bytes) AT(byte_size, udata, bytes)
#define EXTERNAL AT(external, flag, 1)

/* A base type called "int". */
void raw_int_die(raw_dwarf* dwarf, unsigned label);
/* These add a global symbol, and give the attribute that places a DIE at it. */
raw_attribute raw_function_at(raw_dwarf* dwarf, const char* symbol);
raw_attribute raw_variable_at(raw_dwarf* dwarf, const char* symbol);

void raw_put_uleb(raw_buffer* buffer, uint64_t value);

/* These add sections to the file. */
void raw_dwarf_add(raw_dwarf* dwarf, raw_elf_section section);
void raw_dwarf_add_bytes(raw_dwarf* dwarf, const char* name, byte_span bytes);
void raw_build_id(raw_dwarf* dwarf, const char* id);

/* Fills in the references, after which a test can damage the buffers. */
void raw_dwarf_resolve(raw_dwarf* dwarf);
/* Resolves the references that are left, and gives a shared library. */
byte_span raw_dwarf_finish(raw_dwarf* dwarf);

#endif
