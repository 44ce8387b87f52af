#include "raw_dict.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

raw_format raw_format_at(int index) {
  return (raw_format){.version = 4 - (index % 4),
                      .big_endian = (index & 4) != 0,
                      .compressed = (index & 8) != 0,
                      .misalignment = (size_t)index / 16};
}

raw_dict* raw_new_as(raw_format format) {
  raw_dict* dict = scratch_alloc(sizeof *dict);
  dict->format = format;
  dict->flags = format.version == 4 ? CTF_F_NEWFUNCINFO : 0;
  dict->next_id = 1;
  for (int i = 0; i < RAW_SECTION_COUNT; i++)
    dict->sections[i].big_endian = format.big_endian;
  raw_put_string(&dict->sections[RAW_STRINGS], "");
  return dict;
}

raw_dict* raw_new(void) {
  return raw_new_as((raw_format){.version = 4, .big_endian = HOST_IS_BIG_ENDIAN});
}

raw_dict* raw_new_child(void) {
  raw_dict* dict = raw_new();
  raw_set_parent(dict, ".ctf");
  return dict;
}

void raw_set_parent(raw_dict* dict, const char* parent_name) {
  dict->parent_name = raw_name(dict, parent_name);
  dict->next_id = dict->format.version <= 2 ? 0x8001 : 0x80000001;
}

uint32_t raw_name(raw_dict* dict, const char* name) {
  if (name == NULL || name[0] == '\0')
    return 0;
  if (dict->forced_name != NULL && strcmp(name, dict->forced_name) == 0)
    return dict->forced_reference;
  return raw_put_string(&dict->sections[RAW_STRINGS], name);
}

void raw_force_name(raw_dict* dict, const char* name, uint32_t reference) {
  dict->forced_name = name;
  dict->forced_reference = reference;
}

raw_dict* hidden(raw_dict* dict) {
  dict->hide_next = true;
  return dict;
}

static bool is_narrow(const raw_dict* dict) { return dict->format.version == 1; }

static void put16(raw_dict* dict, uint64_t value) { raw_put(&dict->sections[RAW_TYPES], 2, value); }

static void put32(raw_dict* dict, uint64_t value) { raw_put(&dict->sections[RAW_TYPES], 4, value); }

/* A field that version 1 keeps in 16 bits. */
static void put_word(raw_dict* dict, uint64_t value) {
  raw_put(&dict->sections[RAW_TYPES], is_narrow(dict) ? 2 : 4, value);
}

ctf_id_t raw_record(raw_dict* dict, int kind, const char* name, uint32_t vlen,
                    uint64_t size_or_type) {
  uint32_t kind_and_root = ((uint32_t)kind << 1) | (dict->hide_next ? 0 : 1);
  uint64_t long_marker = is_narrow(dict) ? 0xffff : 0xffffffff;
  dict->hide_next = false;
  put32(dict, raw_name(dict, name));
  put_word(dict, (kind_and_root << (is_narrow(dict) ? 10 : 25)) | vlen);
  if (size_or_type < long_marker) {
    put_word(dict, size_or_type);
  } else {
    put_word(dict, long_marker);
    put32(dict, size_or_type >> 32);
    put32(dict, size_or_type);
  }
  return dict->next_id++;
}

ctf_id_t raw_scalar(raw_dict* dict, int kind, const char* name, uint32_t size,
                    ctf_encoding_t encoding) {
  ctf_id_t id = raw_record(dict, kind, name, 0, size);
  put32(dict, (encoding.cte_format << 24) | (encoding.cte_offset << 16) | encoding.cte_bits);
  return id;
}

ctf_id_t raw_int(raw_dict* dict, const char* name, uint32_t size) {
  return raw_scalar(dict, CTF_K_INTEGER, name, size, (ctf_encoding_t){CTF_INT_SIGNED, 0, 8 * size});
}

ctf_id_t raw_double(raw_dict* dict) {
  return raw_scalar(dict, CTF_K_FLOAT, "double", 8, (ctf_encoding_t){CTF_FP_DOUBLE, 0, 64});
}

ctf_id_t raw_pointer(raw_dict* dict, ctf_id_t target) {
  return raw_record(dict, CTF_K_POINTER, NULL, 0, target);
}

ctf_id_t raw_const(raw_dict* dict, ctf_id_t target) {
  return raw_record(dict, CTF_K_CONST, NULL, 0, target);
}

ctf_id_t raw_volatile(raw_dict* dict, ctf_id_t target) {
  return raw_record(dict, CTF_K_VOLATILE, NULL, 0, target);
}

ctf_id_t raw_restrict(raw_dict* dict, ctf_id_t target) {
  return raw_record(dict, CTF_K_RESTRICT, NULL, 0, target);
}

ctf_id_t raw_typedef(raw_dict* dict, const char* name, ctf_id_t target) {
  return raw_record(dict, CTF_K_TYPEDEF, name, 0, target);
}

ctf_id_t raw_forward(raw_dict* dict, const char* name, int tag_kind) {
  return raw_record(dict, CTF_K_FORWARD, name, 0, (uint64_t)tag_kind);
}

ctf_id_t raw_unknown(raw_dict* dict, const char* name) {
  return raw_record(dict, CTF_K_UNKNOWN, name, 0, 0);
}

ctf_id_t raw_sized_array(raw_dict* dict, uint64_t size, ctf_arinfo_t info) {
  ctf_id_t id = raw_record(dict, CTF_K_ARRAY, NULL, 0, size);
  put_word(dict, info.ctr_contents);
  put_word(dict, info.ctr_index);
  put32(dict, info.ctr_nelems);
  return id;
}

ctf_id_t raw_array(raw_dict* dict, ctf_id_t element, uint32_t count) {
  return raw_sized_array(dict, 0, (ctf_arinfo_t){element, 1, count});
}

ctf_id_t raw_slice(raw_dict* dict, ctf_id_t base, uint32_t size, unsigned offset, unsigned bits) {
  ctf_id_t id = raw_record(hidden(dict), CTF_K_SLICE, NULL, 0, size);
  put32(dict, base);
  put16(dict, offset);
  put16(dict, bits);
  return id;
}

ctf_id_t raw_function(raw_dict* dict, ctf_id_t result, const ctf_id_t* arguments, size_t count) {
  ctf_id_t id = raw_record(dict, CTF_K_FUNCTION, NULL, (uint32_t)count, result);
  for (size_t i = 0; i < count; i++)
    put_word(dict, arguments[i]);
  if (count % 2 != 0)
    put_word(dict, 0);
  return id;
}

static void put_narrow_member(raw_dict* dict, const raw_member* member, bool is_long) {
  put16(dict, member->type);
  put16(dict, is_long ? 0 : member->bit_offset);
  if (is_long) {
    put32(dict, member->bit_offset >> 32);
    put32(dict, member->bit_offset);
  }
}

static void put_wide_member(raw_dict* dict, const raw_member* member, bool is_long) {
  put32(dict, is_long ? member->bit_offset >> 32 : member->bit_offset);
  put32(dict, member->type);
  if (is_long)
    put32(dict, member->bit_offset);
}

static void put_members(raw_dict* dict, uint64_t size, const raw_member* members, size_t count) {
  for (size_t i = 0; i < count; i++) {
    put32(dict, raw_name(dict, members[i].name));
    if (is_narrow(dict))
      put_narrow_member(dict, &members[i], size >= 8192);
    else
      put_wide_member(dict, &members[i], size >= 536870912);
  }
}

ctf_id_t raw_struct(raw_dict* dict, const char* name, uint64_t size, const raw_member* members,
                    size_t count) {
  ctf_id_t id = raw_record(dict, CTF_K_STRUCT, name, (uint32_t)count, size);
  put_members(dict, size, members, count);
  return id;
}

ctf_id_t raw_union(raw_dict* dict, const char* name, uint64_t size, const raw_member* members,
                   size_t count) {
  ctf_id_t id = raw_record(dict, CTF_K_UNION, name, (uint32_t)count, size);
  put_members(dict, size, members, count);
  return id;
}

ctf_id_t raw_enum(raw_dict* dict, const char* name, uint32_t size,
                  const raw_enumerator* enumerators, size_t count) {
  ctf_id_t id = raw_record(dict, CTF_K_ENUM, name, (uint32_t)count, size);
  for (size_t i = 0; i < count; i++) {
    put32(dict, raw_name(dict, enumerators[i].name));
    put32(dict, (uint32_t)enumerators[i].value);
  }
  return id;
}

void raw_label(raw_dict* dict, const char* name, ctf_id_t last_type) {
  raw_put(&dict->sections[RAW_LABELS], 4, raw_name(dict, name));
  raw_put(&dict->sections[RAW_LABELS], 4, last_type);
}

void raw_variable(raw_dict* dict, const char* name, ctf_id_t type) {
  raw_put(&dict->sections[RAW_VARIABLES], 4, raw_name(dict, name));
  raw_put(&dict->sections[RAW_VARIABLES], 4, type);
}

void raw_object_symbol(raw_dict* dict, const char* name, ctf_id_t type) {
  raw_put(&dict->sections[RAW_OBJECTS], 4, type);
  if (name != NULL)
    raw_put(&dict->sections[RAW_OBJECT_INDEX], 4, raw_name(dict, name));
}

void raw_function_symbol(raw_dict* dict, const char* name, ctf_id_t type) {
  raw_put(&dict->sections[RAW_FUNCTIONS], 4, type);
  if (name != NULL)
    raw_put(&dict->sections[RAW_FUNCTION_INDEX], 4, raw_name(dict, name));
}

static void put_deflated(raw_buffer* file, const raw_buffer* body) {
  uLongf size = compressBound(body->size);
  unsigned char* deflated = scratch_alloc(size);
  if (compress(deflated, &size, body->data, body->size) != Z_OK)
    abort();
  raw_put_bytes(file, deflated, size);
}

byte_span raw_finish(const raw_dict* dict) {
  bool long_header = dict->format.version >= 4;
  raw_buffer file = {.big_endian = dict->format.big_endian};
  raw_buffer body = {0};
  raw_put(&file, 2, 0xdff2);
  raw_put(&file, 1, (uint64_t)dict->format.version);
  raw_put(&file, 1, dict->flags | (dict->format.compressed ? CTF_F_COMPRESS : 0));
  raw_put(&file, 4, dict->parent_label);
  raw_put(&file, 4, dict->parent_name);
  if (long_header)
    raw_put(&file, 4, dict->cu_name);
  for (int i = 0; i < RAW_SECTION_COUNT; i++) {
    if (!long_header && (i == RAW_OBJECT_INDEX || i == RAW_FUNCTION_INDEX))
      continue;
    raw_put(&file, 4, body.size);
    raw_put_bytes(&body, dict->sections[i].data, dict->sections[i].size);
  }
  raw_put(&file, 4, dict->sections[RAW_STRINGS].size);
  if (dict->format.compressed)
    put_deflated(&file, &body);
  else
    raw_put_bytes(&file, body.data, body.size);
  return scratch_copy(file.data, file.size, dict->format.misalignment);
}
