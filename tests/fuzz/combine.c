/* Combines units whose records, details and declarations can be anything. */
#include "exercise.h"
#include "targets.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

enum { UNITS = 2, PARTS_PER_UNIT = 3 };
enum { DECLARATIONS = UNITS * PARTS_PER_UNIT, TAGS, SYMBOLS, SYMBOL_NAMES };

typedef struct {
  unsigned char name, unit, type, linkage, symbol, tag_count, section, size;
} packed_declaration;

/* The caller frees the copy, which is aligned. */
static ctf_ext_detail_t* details_in(span part, size_t* count) {
  *count = part.size / sizeof(ctf_ext_detail_t);
  const size_t size = *count * sizeof(ctf_ext_detail_t);
  return size > 0 ? memcpy(malloc(size), part.data, size) : NULL;
}

static ctf_ext_declaration_t unpacked(packed_declaration packed, const ctf_ext_detail_t* tags,
                                      size_t tag_count) {
  static const char* const names[] = {"a", "f", "", NULL};
  return (ctf_ext_declaration_t){.name = names[packed.name % 4],
                                 .variable = names[packed.name / 4 % 4],
                                 .unit = packed.unit,
                                 .type = packed.type,
                                 .linkage = packed.linkage,
                                 .symbol = packed.symbol,
                                 .tags = tags,
                                 .tag_count = packed.tag_count % (tag_count + 1),
                                 .section = packed.section % 4,
                                 .offset = packed.section / 4,
                                 .size = packed.size};
}

unsigned fuzz_combine(const fuzz_input* input) {
  const span* parts = input->parts;
  const unsigned choices = input->choices;
  ctf_ext_unit_t units[UNITS];
  for (size_t i = 0; i < UNITS; i++) {
    const span* own = parts + i * PARTS_PER_UNIT;
    units[i] = (ctf_ext_unit_t){.name = choices & VARIANT ? NULL : "unit.c",
                                .types = own[0].data,
                                .types_size = own[0].size,
                                .strings = (const char*)own[1].data,
                                .strings_size = own[1].size,
                                .more_strings = (const char*)parts[SYMBOL_NAMES].data,
                                .more_strings_size = parts[SYMBOL_NAMES].size};
    units[i].details = details_in(own[2], &units[i].detail_count);
  }
  size_t tag_count = 0;
  ctf_ext_detail_t* tags = details_in(parts[TAGS], &tag_count);
  const packed_declaration* packed = (const packed_declaration*)parts[DECLARATIONS].data;
  const size_t count = parts[DECLARATIONS].size / sizeof *packed;
  ctf_ext_declaration_t* declarations = count > 0 ? calloc(count, sizeof *declarations) : NULL;
  for (size_t i = 0; i < count; i++)
    declarations[i] = unpacked(packed[i], tags, tag_count);

  const bool is_narrow = choices & NARROW_SYMBOLS;
  const bool has_symbols = parts[SYMBOLS].size > 0;
  const ctf_sect_t symbols = {".symtab", parts[SYMBOLS].data, parts[SYMBOLS].size,
                              is_narrow ? sizeof(Elf32_Sym) : sizeof(Elf64_Sym)};
  const ctf_sect_t strings = {".strtab", parts[SYMBOL_NAMES].data, parts[SYMBOL_NAMES].size, 0};
  const ctf_ext_data_section_t sections[] = {{".data", 128}, {".data..percpu", 8}};
  const ctf_ext_program_t program = {
      .size = sizeof program,
      .form = (int)chosen_form(choices),
      .model = is_narrow ? CTF_MODEL_ILP32 : CTF_MODEL_LP64,
      .machine = is_narrow ? EM_386 : EM_X86_64,
      .byte_order = choices & BIG_ENDIAN_SYMBOLS ? CTF_EXT_ORDER_BIG : CTF_EXT_ORDER_LITTLE,
      .units = units,
      .unit_count = UNITS,
      .declarations = declarations,
      .declaration_count = count,
      .sections = sections,
      .section_count = sizeof sections / sizeof *sections,
      .symbols = has_symbols ? &symbols : NULL,
      .strings = has_symbols ? &strings : NULL};
  int error = 0;
  ctf_archive_t* archive = ctf_ext_arc_combine(&program, &error);
  for (size_t i = 0; i < UNITS; i++)
    free((void*)units[i].details);
  free(tags);
  free(declarations);
  return exercise_result(archive, error, choices);
}
