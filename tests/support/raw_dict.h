/* Assembles GNU CTF dicts byte by byte, without the library. Nothing is checked, sorted or merged,
   so invalid dicts are as easy to make as valid ones. */
#ifndef TESTS_RAW_DICT_H
#define TESTS_RAW_DICT_H

#include <ctf-api.h>

#include "raw_bytes.h"

typedef struct {
  int version; /* The version byte, 1 to 4. */
  bool big_endian;
  bool compressed;
  size_t misalignment;
} raw_format;

/* In file order. */
enum {
  RAW_LABELS,
  RAW_OBJECTS,
  RAW_FUNCTIONS,
  RAW_OBJECT_INDEX,
  RAW_FUNCTION_INDEX,
  RAW_VARIABLES,
  RAW_TYPES,
  RAW_STRINGS,
  RAW_SECTION_COUNT
};

typedef struct {
  raw_format format;
  unsigned flags;
  uint32_t parent_label, parent_name, cu_name; /* Values from raw_name. */
  raw_buffer sections[RAW_SECTION_COUNT];
  ctf_id_t next_id;
  bool hide_next;
  const char* forced_name;
  uint32_t forced_reference;
} raw_dict;

typedef struct {
  const char* name;
  ctf_id_t type;
  uint64_t bit_offset;
} raw_member;

typedef struct {
  const char* name;
  int32_t value;
} raw_enumerator;

#define MEMBERS(...) RAW_LIST(raw_member, __VA_ARGS__)
#define ENUMERATORS(...) RAW_LIST(raw_enumerator, __VA_ARGS__)
#define ARGUMENTS(...) RAW_LIST(ctf_id_t, __VA_ARGS__)

/* Every version, byte order, compression and alignment, by number. */
enum { RAW_FORMAT_COUNT = 4 * 2 * 2 * 4 };
raw_format raw_format_at(int index);

/* The current version in the host's byte order. */
raw_dict* raw_new(void);
raw_dict* raw_new_as(raw_format format);
/* A child of ".ctf". */
raw_dict* raw_new_child(void);
/* Call before adding types. */
void raw_set_parent(raw_dict* dict, const char* parent_name);

/* Stores a string and returns its reference; 0 for NULL or "". */
uint32_t raw_name(raw_dict* dict, const char* name);
/* Makes later uses of `name` write `reference` instead: an external or an invalid one. */
void raw_force_name(raw_dict* dict, const char* name, uint32_t reference);

/* Makes the next type non-root: raw_int(hidden(dict), ...). */
raw_dict* hidden(raw_dict* dict);

/* Only the fixed part of a type record. */
ctf_id_t raw_record(raw_dict* dict, int kind, const char* name, uint32_t vlen,
                    uint64_t size_or_type);

ctf_id_t raw_scalar(raw_dict* dict, int kind, const char* name, uint32_t size,
                    ctf_encoding_t encoding);
/* A signed integer that fills its size. */
ctf_id_t raw_int(raw_dict* dict, const char* name, uint32_t size);
ctf_id_t raw_double(raw_dict* dict);
ctf_id_t raw_pointer(raw_dict* dict, ctf_id_t target);
ctf_id_t raw_const(raw_dict* dict, ctf_id_t target);
ctf_id_t raw_volatile(raw_dict* dict, ctf_id_t target);
ctf_id_t raw_restrict(raw_dict* dict, ctf_id_t target);
ctf_id_t raw_typedef(raw_dict* dict, const char* name, ctf_id_t target);
ctf_id_t raw_forward(raw_dict* dict, const char* name, int tag_kind);
ctf_id_t raw_unknown(raw_dict* dict, const char* name);
/* Indexed by type 1. */
ctf_id_t raw_array(raw_dict* dict, ctf_id_t element, uint32_t count);
ctf_id_t raw_sized_array(raw_dict* dict, uint64_t size, ctf_arinfo_t info);
/* Always non-root. */
ctf_id_t raw_slice(raw_dict* dict, ctf_id_t base, uint32_t size, unsigned offset, unsigned bits);
/* A last argument of 0 marks a variadic function. */
ctf_id_t raw_function(raw_dict* dict, ctf_id_t result, const ctf_id_t* arguments, size_t count);
ctf_id_t raw_struct(raw_dict* dict, const char* name, uint64_t size, const raw_member* members,
                    size_t count);
ctf_id_t raw_union(raw_dict* dict, const char* name, uint64_t size, const raw_member* members,
                   size_t count);
ctf_id_t raw_enum(raw_dict* dict, const char* name, uint32_t size,
                  const raw_enumerator* enumerators, size_t count);

void raw_label(raw_dict* dict, const char* name, ctf_id_t last_type);
/* Readers expect variables in strcmp order. */
void raw_variable(raw_dict* dict, const char* name, ctf_id_t type);
/* A NULL name adds a slot with no index entry. */
void raw_object_symbol(raw_dict* dict, const char* name, ctf_id_t type);
void raw_function_symbol(raw_dict* dict, const char* name, ctf_id_t type);

byte_span raw_finish(const raw_dict* dict);

/* Overwrites a ctf_header_t field of a finished dict from raw_new. */
#define RAW_SET_HEADER(bytes, field, value)                                                        \
  raw_store((bytes).data + offsetof(ctf_header_t, field), sizeof(((ctf_header_t*)NULL)->field),    \
            (value), HOST_IS_BIG_ENDIAN)

#endif
