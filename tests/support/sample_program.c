#include "sample_program.h"

#include <elf.h>
#include <string.h>

static char* text(const char* literal) { return scratch_format("%s", literal); }

ctf_ext_unit_t unit_of(const raw_dict* raw, const char* name) {
  const raw_buffer* types = &raw->sections[RAW_TYPES];
  const raw_buffer* strings = &raw->sections[RAW_STRINGS];
  return (ctf_ext_unit_t){.name = text(name),
                          .types = scratch_copy(types->data, types->size, 0).data,
                          .types_size = types->size,
                          .strings =
                              (const char*)scratch_copy(strings->data, strings->size, 0).data,
                          .strings_size = strings->size};
}

static raw_dict* with_struct(size_t members) {
  raw_dict* raw = raw_new();
  raw_int(raw, "int", 4);
  raw_struct(raw, "s", 4 * members, (raw_member[]){{"a", A_INT, 0}, {"b", A_INT, 32}}, members);
  return raw;
}

static void add_units(sample_program* sample, unsigned word) {
  raw_dict* a = with_struct(1);
  raw_pointer(a, A_STRUCT);
  raw_enum(a, "wide", 8, ENUMERATORS({"SMALL", 1}));
  raw_typedef(a, "counter_t", A_INT);
  raw_function(a, A_INT, ARGUMENTS(A_POINTER, A_INT));
  raw_function(a, A_ENUM, ARGUMENTS(A_ENUM));
  const ctf_ext_detail_t details[SAMPLE_DETAILS] = {
      {A_POINTER, CTF_EXT_DETAIL_TYPE_TAG, CTF_EXT_NO_ITEM, raw_name(a, "user"), 0},
      {A_ENUM, CTF_EXT_DETAIL_ENUMERATOR, 0, raw_name(a, "SMALL"), 1},
      {A_ENUM, CTF_EXT_DETAIL_ENUMERATOR, 1, raw_name(a, "HUGE"), UINT64_C(1) << 40},
      {A_ENUM, CTF_EXT_DETAIL_SIGN, CTF_EXT_NO_ITEM, 0, 1},
      {A_COUNTER, CTF_EXT_DETAIL_DECL_TAG, CTF_EXT_NO_ITEM, raw_name(a, "guarded"), 0},
      {A_WALK, CTF_EXT_DETAIL_PARAMETER, 0, raw_name(a, "from"), 0},
      {A_WALK, CTF_EXT_DETAIL_PARAMETER, 1, raw_name(a, "count"), 0}};
  memcpy(sample->details, details, sizeof details);
  sample->tags[0] = (ctf_ext_detail_t){A_WALK, CTF_EXT_DETAIL_DECL_TAG, 1, raw_name(a, "hot"), 0};
  sample->tags[1] =
      (ctf_ext_detail_t){A_WALK, CTF_EXT_DETAIL_DECL_TAG, CTF_EXT_NO_ITEM, raw_name(a, "kfunc"), 0};
  sample->units[0] = unit_of(a, "a.c");
  sample->units[0].details = sample->details;
  sample->units[0].detail_count = SAMPLE_DETAILS;

  static const char more_strings[] = "\0long";
  raw_dict* b = with_struct(2);
  raw_force_name(b, "long", 0x80000001U);
  raw_function(b, raw_int(b, "long", word), NULL, 0);
  sample->units[1] = unit_of(b, "b.c");
  sample->units[1].more_strings =
      (const char*)scratch_copy(more_strings, sizeof more_strings, 0).data;
  sample->units[1].more_strings_size = sizeof more_strings;

  sample->units[2] = unit_of(with_struct(1), "c.c");
}

static void add_declarations(sample_program* sample, raw_elf_class elf_class) {
  enum { STATIC = CTF_EXT_LINKAGE_STATIC, GLOBAL = CTF_EXT_LINKAGE_GLOBAL };
  const unsigned word = elf_class.is_64_bit ? 8 : 4;
  const struct {
    const char *name, *variable;
    int kind;
    uint32_t unit, type, linkage, section, offset, size;
  } rows[] = {{"walk", NULL, STT_FUNC, 0, A_WALK, GLOBAL, 0, 0, 0},
              {"alias", NULL, STT_FUNC, 0, A_WALK, GLOBAL, 0, 0, 0},
              {"state", "state", STT_OBJECT, 0, A_STRUCT, STATIC, 1, 16, 4},
              {"state", "state", STT_OBJECT, 1, B_STRUCT, STATIC, 1, 8, 8},
              {"renamed", "source_name", STT_OBJECT, 0, A_COUNTER, GLOBAL, 1, 0, 4},
              {"local", "local", STT_TLS, 1, B_LONG, GLOBAL, 2, 0, word},
              {"outside", NULL, STT_FUNC, 1, B_OUTSIDE, CTF_EXT_LINKAGE_EXTERN, 0, 0, 0}};
  raw_symtab* table = raw_symtab_new_as(elf_class);
  for (unsigned i = 0; i < SYMBOL_OUTSIDE; i++) {
    const unsigned section = rows[i].linkage == CTF_EXT_LINKAGE_EXTERN ? SHN_UNDEF : 1;
    sample->declarations[i] = (ctf_ext_declaration_t){
        .name = text(rows[i].name),
        .variable = rows[i].variable != NULL ? text(rows[i].variable) : NULL,
        .unit = rows[i].unit,
        .type = rows[i].type,
        .linkage = rows[i].linkage,
        .symbol = raw_symbol_at(table, rows[i].name, rows[i].kind, section, 16 * (i + 1)),
        .section = rows[i].section,
        .offset = rows[i].offset,
        .size = rows[i].size};
  }
  raw_symbol(table, "untyped", STT_OBJECT);
  sample->declarations[0].tags = sample->tags;
  sample->declarations[0].tag_count = 2;
  sample->symbols = table->symbols;
  sample->strings = table->strings;
}

sample_program* sample_program_as(int form, raw_elf_class elf_class) {
  static const int machines[2][2] = {{EM_386, EM_PPC}, {EM_X86_64, EM_PPC64}};
  sample_program* sample = scratch_alloc(sizeof *sample);
  add_units(sample, elf_class.is_64_bit ? 8 : 4);
  add_declarations(sample, elf_class);
  sample->sections[0] = (ctf_ext_data_section_t){text(".data"), 24};
  sample->sections[1] = (ctf_ext_data_section_t){text(".tdata"), 8};
  sample->program = (ctf_ext_program_t){
      .size = sizeof sample->program,
      .form = form,
      .model = elf_class.is_64_bit ? CTF_MODEL_LP64 : CTF_MODEL_ILP32,
      .machine = machines[elf_class.is_64_bit][elf_class.big_endian],
      .byte_order = elf_class.big_endian ? CTF_EXT_ORDER_BIG : CTF_EXT_ORDER_LITTLE,
      .units = sample->units,
      .unit_count = 3,
      .declarations = sample->declarations,
      .declaration_count = SYMBOL_OUTSIDE,
      .sections = sample->sections,
      .section_count = 2,
      .symbols = &sample->symbols,
      .strings = &sample->strings};
  return sample;
}

sample_program* new_sample_program(int form) {
  return sample_program_as(form, (raw_elf_class){true, HOST_IS_BIG_ENDIAN});
}
