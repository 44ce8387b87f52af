#include "raw_dwarf.h"

#include <elf.h>
#include <string.h>

/* A reference of the form ref_udata is padded, since its value is not known yet. */
enum { PADDED_ULEB_BYTES = 4, SYMBOL_SPACING = 16 };

typedef struct {
  size_t at, width, base;
  bool is_uleb;
  unsigned label;
  int64_t bias;
} reference;

#define ITEMS_OF(type, buffer) ((type*)(void*)(buffer).data)

raw_dwarf* raw_dwarf_new_as(raw_elf_class elf_class) {
  raw_dwarf* dwarf = scratch_alloc(sizeof *dwarf);
  const raw_buffer empty = {.big_endian = elf_class.big_endian};
  *dwarf = (raw_dwarf){.elf_class = elf_class,
                       .version = 5,
                       .first_code = 1,
                       .code_step = 1,
                       .suffix = "",
                       .symtab = raw_symtab_new_as(elf_class),
                       .info = empty,
                       .string_offsets = empty};
  return dwarf;
}

raw_dwarf* raw_dwarf_new(void) {
  return raw_dwarf_new_as((raw_elf_class){.is_64_bit = true, .big_endian = HOST_IS_BIG_ENDIAN});
}

static size_t address_size(const raw_dwarf* dwarf) { return dwarf->elf_class.is_64_bit ? 8 : 4; }
static size_t offset_size(const raw_dwarf* dwarf) { return dwarf->has_long_offsets ? 8 : 4; }

void raw_put_uleb(raw_buffer* buffer, uint64_t value) {
  for (; value >= 0x80; value >>= 7)
    raw_put(buffer, 1, value | 0x80);
  raw_put(buffer, 1, value);
}

static void put_sleb(raw_buffer* buffer, int64_t value) {
  for (; value < -0x40 || value >= 0x40; value >>= 7)
    raw_put(buffer, 1, value | 0x80);
  raw_put(buffer, 1, value & 0x7f);
}

static void put_reference(raw_dwarf* dwarf, size_t width, size_t base, raw_attribute attribute) {
  const reference pending = {.at = dwarf->info.size,
                             .width = width,
                             .base = base,
                             .is_uleb = attribute.form == DW_FORM_ref_udata,
                             .label = attribute.value,
                             .bias = attribute.bias};
  raw_put_bytes(&dwarf->references, &pending, sizeof pending);
  raw_put(&dwarf->info, width, 0);
}

/* ---- Units ---- */

static void put_length(const raw_dwarf* dwarf, raw_buffer* buffer) {
  if (dwarf->has_long_offsets)
    raw_put(buffer, 4, UINT32_MAX);
  raw_put(buffer, offset_size(dwarf), 0);
}

static void store_length(const raw_dwarf* dwarf, raw_buffer* buffer, size_t start) {
  const size_t at = start + (dwarf->has_long_offsets ? 4 : 0);
  raw_store(buffer->data + at, offset_size(dwarf), buffer->size - at - offset_size(dwarf),
            buffer->big_endian);
}

void raw_unit_header(raw_dwarf* dwarf, int kind, uint64_t id, unsigned type_label) {
  raw_buffer* info = &dwarf->info;
  dwarf->unit_start = info->size;
  put_length(dwarf, info);
  raw_put(info, 2, dwarf->version);
  if (dwarf->version < 5) {
    raw_put(info, offset_size(dwarf), dwarf->abbreviation_offset);
    raw_put(info, 1, address_size(dwarf));
    return;
  }
  raw_put(info, 1, kind);
  raw_put(info, 1, address_size(dwarf));
  raw_put(info, offset_size(dwarf), dwarf->abbreviation_offset);
  if (kind != DW_UT_compile && kind != DW_UT_partial)
    raw_put(info, 8, id);
  if (kind == DW_UT_type)
    put_reference(dwarf, offset_size(dwarf), dwarf->unit_start, TYPED(type_label));
}

void raw_unit_seal(raw_dwarf* dwarf) { store_length(dwarf, &dwarf->info, dwarf->unit_start); }

void raw_unit(raw_dwarf* dwarf, const char* name) {
  raw_unit_header(dwarf, DW_UT_compile, 0, 0);
  PARENT_DIE(dwarf, 0, compile_unit, NAMED(name), AT(language, data1, DW_LANG_C99));
}

void raw_unit_end(raw_dwarf* dwarf) {
  raw_children_end(dwarf);
  raw_unit_seal(dwarf);
}

/* ---- DIEs ---- */

static uint64_t string_offset(raw_dwarf* dwarf, raw_attribute attribute) {
  return attribute.text != NULL ? raw_put_string(&dwarf->strings, attribute.text) : attribute.value;
}

/* The table has one header, so the base of every unit is the size of two offsets. */
static uint64_t string_index(raw_dwarf* dwarf, raw_attribute attribute) {
  raw_buffer* table = &dwarf->string_offsets;
  if (table->size == 0) {
    put_length(dwarf, table);
    raw_put(table, 2, 5);
    raw_put(table, 2, 0);
  }
  if (attribute.text == NULL)
    return attribute.value;
  raw_put(table, offset_size(dwarf), string_offset(dwarf, attribute));
  store_length(dwarf, table, 0);
  return table->size / offset_size(dwarf) - 3;
}

/* The width of a form whose value is a plain number, or 0. */
static size_t number_width(const raw_dwarf* dwarf, unsigned form) {
  switch (form) {
  case DW_FORM_data1:
  case DW_FORM_flag:
  case DW_FORM_addrx1:
  case DW_FORM_block1:
    return 1;
  case DW_FORM_data2:
  case DW_FORM_addrx2:
  case DW_FORM_block2:
    return 2;
  case DW_FORM_addrx3:
    return 3;
  case DW_FORM_data4:
  case DW_FORM_addrx4:
  case DW_FORM_block4:
  case DW_FORM_ref_sup4:
    return 4;
  case DW_FORM_data8:
  case DW_FORM_ref_sig8:
  case DW_FORM_ref_sup8:
    return 8;
  case DW_FORM_addr:
    return address_size(dwarf);
  case DW_FORM_sec_offset:
  case DW_FORM_line_strp:
  case DW_FORM_strp_sup:
  case DW_FORM_GNU_strp_alt:
  case DW_FORM_GNU_ref_alt:
    return offset_size(dwarf);
  default:
    return 0;
  }
}

static void put_value(raw_dwarf* dwarf, raw_attribute attribute) {
  raw_buffer* info = &dwarf->info;
  const unsigned form = attribute.form;
  if (form >= DW_FORM_ref1 && form <= DW_FORM_ref8) {
    put_reference(dwarf, 1U << (form - DW_FORM_ref1), dwarf->unit_start, attribute);
  } else if (form == DW_FORM_ref_udata) {
    put_reference(dwarf, PADDED_ULEB_BYTES, dwarf->unit_start, attribute);
  } else if (form == DW_FORM_ref_addr) {
    put_reference(dwarf, dwarf->version == 2 ? address_size(dwarf) : offset_size(dwarf), 0,
                  attribute);
  } else if (form == DW_FORM_string) {
    raw_put_string(info, attribute.text);
  } else if (form == DW_FORM_strp) {
    raw_put(info, offset_size(dwarf), string_offset(dwarf, attribute));
  } else if (form == DW_FORM_strx) {
    raw_put_uleb(info, string_index(dwarf, attribute));
  } else if (form >= DW_FORM_strx1 && form <= DW_FORM_strx4) {
    raw_put(info, 1 + form - DW_FORM_strx1, string_index(dwarf, attribute));
  } else if (form == DW_FORM_sdata) {
    put_sleb(info, (int64_t)attribute.value);
  } else if (form == DW_FORM_data16) {
    /* The bias is the upper half. */
    raw_put(info, 8, info->big_endian ? (uint64_t)attribute.bias : attribute.value);
    raw_put(info, 8, info->big_endian ? attribute.value : (uint64_t)attribute.bias);
  } else if (form != DW_FORM_flag_present && form != DW_FORM_implicit_const) {
    if (number_width(dwarf, form) != 0)
      raw_put(info, number_width(dwarf, form), attribute.value);
    else
      raw_put_uleb(info, attribute.value);
    if (attribute.text != NULL)
      raw_put_bytes(info, attribute.text, attribute.value);
  }
}

/* Appends the abbreviation, and takes it back if the table has it already. */
static uint64_t code_for(raw_dwarf* dwarf, unsigned tag, bool has_children,
                         const raw_attribute* attributes, size_t count) {
  raw_buffer* table = &dwarf->abbreviations;
  const size_t known = dwarf->abbreviation_starts.size / sizeof(size_t);
  const size_t end = table->size;
  raw_put_uleb(table, dwarf->first_code + known * dwarf->code_step);
  const size_t start = table->size;
  raw_put_uleb(table, tag);
  raw_put(table, 1, has_children);
  for (const raw_attribute* attribute = attributes; attribute < attributes + count; attribute++) {
    if (attribute->name == 0)
      continue;
    raw_put_uleb(table, attribute->name);
    raw_put_uleb(table, attribute->indirections > 0 ? DW_FORM_indirect : attribute->form);
    if (attribute->form == DW_FORM_implicit_const)
      put_sleb(table, (int64_t)attribute->value);
  }
  raw_put(table, 2, 0);
  size_t index = 0;
  while (index < known && memcmp(table->data + ITEMS_OF(size_t, dwarf->abbreviation_starts)[index],
                                 table->data + start, table->size - start) != 0)
    index++;
  if (index < known)
    table->size = end;
  else
    raw_put_bytes(&dwarf->abbreviation_starts, &start, sizeof start);
  return dwarf->first_code + index * dwarf->code_step;
}

void raw_die(raw_dwarf* dwarf, unsigned label, unsigned tag, bool has_children,
             const raw_attribute* attributes, size_t count) {
  while (dwarf->labels.size <= label * sizeof(size_t))
    raw_put(&dwarf->labels, sizeof(size_t), 0);
  if (label != 0)
    ITEMS_OF(size_t, dwarf->labels)[label] = dwarf->info.size;
  raw_put_uleb(&dwarf->info, code_for(dwarf, tag, has_children, attributes, count));
  for (const raw_attribute* attribute = attributes; attribute < attributes + count; attribute++) {
    if (attribute->name == 0)
      continue;
    for (unsigned left = attribute->indirections; left > 0; left--)
      raw_put_uleb(&dwarf->info, left > 1 ? DW_FORM_indirect : attribute->form);
    put_value(dwarf, *attribute);
  }
}

void raw_children_end(raw_dwarf* dwarf) { raw_put(&dwarf->info, 1, 0); }

size_t raw_label_offset(const raw_dwarf* dwarf, unsigned label) {
  return ITEMS_OF(size_t, dwarf->labels)[label];
}

void raw_int_die(raw_dwarf* dwarf, unsigned label) {
  DIE(dwarf, label, base_type, NAMED("int"), SIZED(4), AT(encoding, data1, DW_ATE_signed));
}

static uint64_t add_symbol(raw_dwarf* dwarf, const char* name, int type, unsigned section) {
  raw_symtab* table = dwarf->symtab;
  const uint64_t address = table->entries.size / table->symbols.cts_entsize * SYMBOL_SPACING;
  raw_symbol_at(table, name, type, section, address);
  return address;
}

raw_attribute raw_function_at(raw_dwarf* dwarf, const char* symbol) {
  return AT(low_pc, addr, add_symbol(dwarf, symbol, STT_FUNC, RAW_TEXT_SECTION));
}

raw_attribute raw_variable_at(raw_dwarf* dwarf, const char* symbol) {
  raw_buffer expression = {.big_endian = dwarf->info.big_endian};
  raw_put(&expression, 1, DW_OP_addr);
  raw_put(&expression, address_size(dwarf),
          add_symbol(dwarf, symbol, STT_OBJECT, RAW_DATA_SECTION));
  raw_attribute location = AT(location, block1, expression.size);
  location.form = dwarf->version < 4 ? DW_FORM_block1 : DW_FORM_exprloc;
  location.text = (const char*)expression.data;
  return location;
}

/* ---- Files ---- */

void raw_dwarf_add(raw_dwarf* dwarf, raw_elf_section section) {
  raw_put_bytes(&dwarf->sections, &section, sizeof section);
}

void raw_dwarf_add_bytes(raw_dwarf* dwarf, const char* name, byte_span bytes) {
  raw_dwarf_add(dwarf, (raw_elf_section){.name = name, .type = SHT_PROGBITS, .bytes = bytes});
}

void raw_build_id(raw_dwarf* dwarf, const char* id) {
  raw_buffer note = {.big_endian = dwarf->info.big_endian};
  raw_put(&note, 4, sizeof ELF_NOTE_GNU);
  raw_put(&note, 4, strlen(id));
  raw_put(&note, 4, NT_GNU_BUILD_ID);
  raw_put_string(&note, ELF_NOTE_GNU);
  raw_put_bytes(&note, id, strlen(id));
  raw_pad(&note, 4);
  raw_dwarf_add(
      dwarf,
      (raw_elf_section){.name = ".note.gnu.build-id", .type = SHT_NOTE, .bytes = raw_span(&note)});
}

void raw_dwarf_resolve(raw_dwarf* dwarf) {
  for (size_t i = 0; i < dwarf->references.size / sizeof(reference); i++) {
    const reference pending = ITEMS_OF(reference, dwarf->references)[i];
    const uint64_t value =
        (uint64_t)raw_label_offset(dwarf, pending.label) + pending.bias - pending.base;
    unsigned char* at = dwarf->info.data + pending.at;
    if (pending.is_uleb)
      for (size_t byte = 0; byte < pending.width; byte++)
        at[byte] = (value >> 7 * byte & 0x7f) | (byte + 1 < pending.width ? 0x80 : 0);
    else
      raw_store(at, pending.width, value, dwarf->info.big_endian);
  }
  dwarf->references.size = 0;
}

static void put_section(raw_buffer* sections, raw_elf_section section) {
  raw_put_bytes(sections, &section, sizeof section);
}

static void put_debug_section(raw_buffer* sections, const raw_dwarf* dwarf, const char* name,
                              byte_span bytes) {
  if (bytes.size == 0)
    return;
  raw_elf_section section = {.name = scratch_format(".debug_%s%s", name, dwarf->suffix),
                             .type = SHT_PROGBITS,
                             .bytes = bytes};
  if (dwarf->is_compressed) {
    section.flags = SHF_COMPRESSED;
    section.bytes = raw_elf_compressed(dwarf->elf_class, bytes, bytes.size);
  }
  put_section(sections, section);
}

byte_span raw_dwarf_finish(raw_dwarf* dwarf) {
  raw_dwarf_resolve(dwarf);
  raw_buffer table = {0};
  raw_put_bytes(&table, dwarf->abbreviations.data, dwarf->abbreviations.size);
  if (table.size > 0)
    raw_put(&table, 1, 0);

  raw_buffer sections = {0};
  raw_elf_section loaded = {.name = ".text",
                            .type = SHT_NOBITS,
                            .bytes = {NULL, 1 << 24},
                            .flags = SHF_ALLOC | SHF_EXECINSTR};
  put_section(&sections, loaded);
  loaded.name = ".bss";
  loaded.flags = SHF_ALLOC | SHF_WRITE;
  put_section(&sections, loaded);
  put_debug_section(&sections, dwarf, "abbrev", raw_span(&table));
  put_debug_section(&sections, dwarf, "str", raw_span(&dwarf->strings));
  put_debug_section(&sections, dwarf, "str_offsets", raw_span(&dwarf->string_offsets));
  put_debug_section(&sections, dwarf, "info", raw_span(&dwarf->info));
  raw_put_bytes(&sections, dwarf->sections.data, dwarf->sections.size);
  const raw_symtab* symtab = dwarf->symtab;
  put_section(
      &sections,
      (raw_elf_section){.name = ".strtab", .type = SHT_STRTAB, .bytes = raw_span(&symtab->names)});
  put_section(&sections, (raw_elf_section){.name = ".symtab",
                                           .type = SHT_SYMTAB,
                                           .bytes = raw_span(&symtab->entries),
                                           .entry_size = symtab->symbols.cts_entsize});
  static const uint16_t machines[2][2] = {{EM_386, EM_PPC}, {EM_X86_64, EM_S390}};
  return raw_elf_of(dwarf->elf_class, ET_DYN,
                    machines[dwarf->elf_class.is_64_bit][dwarf->elf_class.big_endian],
                    ITEMS_OF(raw_elf_section, sections), sections.size / sizeof(raw_elf_section));
}
