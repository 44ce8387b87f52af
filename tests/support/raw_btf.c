#include "raw_btf.h"

#include <string.h>

enum { SHORT_HEADER = 24, LONG_HEADER = 32 };

const unsigned char btf_extents[BTF_LOCSEC + 1][2] = {
    [BTF_INT] = {4, 0},     [BTF_ARRAY] = {12, 0},    [BTF_STRUCT] = {0, 12},
    [BTF_UNION] = {0, 12},  [BTF_ENUM] = {0, 8},      [BTF_PROTO] = {0, 8},
    [BTF_VAR] = {4, 0},     [BTF_DATASEC] = {0, 12},  [BTF_DECL_TAG] = {4, 0},
    [BTF_ENUM64] = {0, 12}, [BTF_LOC_PARAM] = {4, 4}, [BTF_LOC_PROTO] = {0, 4},
    [BTF_LOCSEC] = {0, 12}};

btf_format btf_format_at(int index) {
  return (btf_format){.big_endian = index % 2,
                      .header_length = SHORT_HEADER + (8 * (index / 2 % 3)),
                      .misalignment = index / 6};
}

static raw_btf* new_empty(btf_format format, uint32_t first_id) {
  raw_btf* btf = scratch_alloc(sizeof *btf);
  btf->format = format;
  btf->types.big_endian = format.big_endian;
  btf->next_id = first_id;
  return btf;
}

raw_btf* btf_new_as(btf_format format) {
  raw_btf* btf = new_empty(format, 1);
  raw_put_string(&btf->strings, "");
  return btf;
}

raw_btf* btf_new(void) { return btf_new_as(btf_format_at(HOST_IS_BIG_ENDIAN)); }

raw_btf* btf_new_split(const raw_btf* base) {
  raw_btf* btf = new_empty(base->format, base->next_id);
  btf->base_strings = base->base_strings + base->strings.size;
  return btf;
}

uint32_t btf_name(raw_btf* btf, const char* name) {
  if (name == NULL || *name == '\0')
    return 0;
  if (btf->forced_name != NULL && strcmp(name, btf->forced_name) == 0)
    return btf->forced_offset;
  return btf->base_strings + raw_put_string(&btf->strings, name);
}

void btf_force_name(raw_btf* btf, const char* name, uint32_t offset) {
  btf->forced_name = name;
  btf->forced_offset = offset;
}

raw_btf* flagged(raw_btf* btf) {
  btf->flag_next = true;
  return btf;
}

void btf_word(raw_btf* btf, uint32_t word) { raw_put(&btf->types, 4, word); }

uint32_t btf_record(raw_btf* btf, unsigned kind, const char* name, uint32_t count, uint32_t third) {
  btf_word(btf, btf_name(btf, name));
  btf_word(btf, (uint32_t)btf->flag_next << 31 | kind << 24 | count);
  btf_word(btf, third);
  btf->flag_next = false;
  return btf->next_id++;
}

uint32_t btf_scalar(raw_btf* btf, const char* name, uint32_t size, unsigned encoding,
                    unsigned offset, unsigned bits) {
  const uint32_t id = btf_record(btf, BTF_INT, name, 0, size);
  btf_word(btf, encoding << 24 | offset << 16 | bits);
  return id;
}

uint32_t btf_int(raw_btf* btf, const char* name, uint32_t size) {
  return btf_scalar(btf, name, size, 1, 0, 8 * size);
}

uint32_t btf_float(raw_btf* btf, const char* name, uint32_t size) {
  return btf_record(btf, BTF_FLOAT, name, 0, size);
}

uint32_t btf_pointer(raw_btf* btf, uint32_t target) {
  return btf_record(btf, BTF_PTR, NULL, 0, target);
}

uint32_t btf_const(raw_btf* btf, uint32_t target) {
  return btf_record(btf, BTF_CONST, NULL, 0, target);
}

uint32_t btf_typedef(raw_btf* btf, const char* name, uint32_t target) {
  return btf_record(btf, BTF_TYPEDEF, name, 0, target);
}

uint32_t btf_forward(raw_btf* btf, const char* name) {
  return btf_record(btf, BTF_FWD, name, 0, 0);
}

uint32_t btf_array(raw_btf* btf, uint32_t element, uint32_t count) {
  const uint32_t id = btf_record(btf, BTF_ARRAY, NULL, 0, 0);
  btf_word(btf, element);
  btf_word(btf, 1);
  btf_word(btf, count);
  return id;
}

static uint32_t with_items(raw_btf* btf, unsigned kind, const char* name, uint32_t third,
                           const btf_item* items, size_t count) {
  const uint32_t id = btf_record(btf, kind, name, count, third);
  for (size_t i = 0; i < count; i++) {
    btf_word(btf, btf_name(btf, items[i].name));
    if (kind != BTF_ENUM && kind != BTF_ENUM64)
      btf_word(btf, items[i].type);
    if (kind != BTF_PROTO)
      btf_word(btf, (uint32_t)items[i].value);
    if (kind == BTF_ENUM64)
      btf_word(btf, (uint64_t)items[i].value >> 32);
  }
  return id;
}

uint32_t btf_struct(raw_btf* btf, const char* name, uint32_t size, const btf_item* members,
                    size_t count) {
  return with_items(btf, BTF_STRUCT, name, size, members, count);
}

uint32_t btf_union(raw_btf* btf, const char* name, uint32_t size, const btf_item* members,
                   size_t count) {
  return with_items(btf, BTF_UNION, name, size, members, count);
}

uint32_t btf_enum(raw_btf* btf, const char* name, uint32_t size, const btf_item* enumerators,
                  size_t count) {
  return with_items(btf, BTF_ENUM, name, size, enumerators, count);
}

uint32_t btf_enum64(raw_btf* btf, const char* name, const btf_item* enumerators, size_t count) {
  return with_items(btf, BTF_ENUM64, name, 8, enumerators, count);
}

uint32_t btf_prototype(raw_btf* btf, uint32_t result, const btf_item* parameters, size_t count) {
  return with_items(btf, BTF_PROTO, NULL, result, parameters, count);
}

uint32_t btf_function(raw_btf* btf, const char* name, uint32_t prototype, unsigned linkage) {
  return btf_record(btf, BTF_FUNC, name, linkage, prototype);
}

uint32_t btf_variable(raw_btf* btf, const char* name, uint32_t type, unsigned linkage) {
  const uint32_t id = btf_record(btf, BTF_VAR, name, 0, type);
  btf_word(btf, linkage);
  return id;
}

uint32_t btf_section(raw_btf* btf, const char* name, uint32_t size, const btf_entry* entries,
                     size_t count) {
  const uint32_t id = btf_record(btf, BTF_DATASEC, name, count, size);
  for (size_t i = 0; i < count; i++) {
    btf_word(btf, entries[i].variable);
    btf_word(btf, entries[i].offset);
    btf_word(btf, entries[i].size);
  }
  return id;
}

uint32_t btf_decl_tag(raw_btf* btf, const char* text, uint32_t target, int item) {
  const uint32_t id = btf_record(btf, BTF_DECL_TAG, text, 0, target);
  btf_word(btf, (uint32_t)item);
  return id;
}

uint32_t btf_type_tag(raw_btf* btf, const char* text, uint32_t target) {
  return btf_record(btf, BTF_TYPE_TAG, text, 0, target);
}

void btf_describe_kind(raw_btf* btf, unsigned kind, unsigned fixed, unsigned each) {
  if (btf->format.header_length < LONG_HEADER)
    btf->format.header_length = LONG_HEADER;
  for (unsigned row = 0; row <= kind; row++) {
    const bool is_known = row < kind && row <= BTF_LOCSEC;
    raw_put(&btf->layout, 1, is_known ? btf_extents[row][0] : fixed);
    raw_put(&btf->layout, 1, is_known ? btf_extents[row][1] : each);
    raw_put(&btf->layout, 2, 0);
  }
}

byte_span btf_finish(const raw_btf* btf) {
  raw_buffer file = {.big_endian = btf->format.big_endian};
  raw_put(&file, 2, 0xeb9f);
  raw_put(&file, 1, 1);
  raw_put(&file, 1, 0);
  raw_put(&file, 4, btf->format.header_length);
  raw_put(&file, 4, 0);
  raw_put(&file, 4, btf->types.size);
  raw_put(&file, 4, btf->types.size + btf->layout.size);
  raw_put(&file, 4, btf->strings.size);
  if (btf->layout.size > 0) {
    raw_put(&file, 4, btf->types.size);
    raw_put(&file, 4, btf->layout.size);
  }
  raw_pad(&file, btf->format.header_length);
  raw_put_bytes(&file, btf->types.data, btf->types.size);
  raw_put_bytes(&file, btf->layout.data, btf->layout.size);
  raw_put_bytes(&file, btf->strings.data, btf->strings.size);
  return scratch_copy(file.data, file.size, btf->format.misalignment);
}
