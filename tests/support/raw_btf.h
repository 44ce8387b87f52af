/* Assembles BTF word by word, without the library. Nothing is checked, so invalid files are as easy
   to make as valid ones. */
#ifndef TESTS_RAW_BTF_H
#define TESTS_RAW_BTF_H

#include "raw_bytes.h"

enum {
  BTF_INT = 1,
  BTF_PTR,
  BTF_ARRAY,
  BTF_STRUCT,
  BTF_UNION,
  BTF_ENUM,
  BTF_FWD,
  BTF_TYPEDEF,
  BTF_VOLATILE,
  BTF_CONST,
  BTF_RESTRICT,
  BTF_FUNC,
  BTF_PROTO,
  BTF_VAR,
  BTF_DATASEC,
  BTF_FLOAT,
  BTF_DECL_TAG,
  BTF_TYPE_TAG,
  BTF_ENUM64,
  BTF_LOC_PARAM,
  BTF_LOC_PROTO,
  BTF_LOCSEC,
};

enum { BTF_STATIC, BTF_GLOBAL, BTF_EXTERN };

/* The header's words, by offset. */
enum {
  BTF_HEADER_LENGTH = 4,
  BTF_TYPE_OFFSET = 8,
  BTF_TYPE_LENGTH = 12,
  BTF_STRING_OFFSET = 16,
  BTF_STRING_LENGTH = 20,
  BTF_LAYOUT_LENGTH = 28,
};

typedef struct {
  bool big_endian;
  uint32_t header_length;
  size_t misalignment;
} btf_format;

typedef struct {
  btf_format format;
  raw_buffer types, layout, strings;
  uint32_t next_id;
  uint32_t base_strings;
  bool flag_next;
  const char* forced_name;
  uint32_t forced_offset;
} raw_btf;

/* A member with its offset, an enumerator with its value, or a parameter. */
typedef struct {
  const char* name;
  uint32_t type;
  int64_t value;
} btf_item;

typedef struct {
  uint32_t variable, offset, size;
} btf_entry;

#define ITEMS(...) RAW_LIST(btf_item, __VA_ARGS__)
#define ENTRIES(...) RAW_LIST(btf_entry, __VA_ARGS__)
#define NO_ITEMS NULL, 0
/* A member's offset in a flagged struct. */
#define BIT_FIELD(offset, width) ((int64_t)(width) << 24 | (offset))

/* Both byte orders, headers of 24, 32 and 40 bytes, and an even and an odd address. */
enum { BTF_FORMAT_COUNT = 2 * 3 * 2 };
btf_format btf_format_at(int index);

/* The short header in the host's byte order. */
raw_btf* btf_new(void);
raw_btf* btf_new_as(btf_format format);
/* Goes on from all that `base` has now. */
raw_btf* btf_new_split(const raw_btf* base);

/* Stores a string and returns its offset; 0 for NULL or "". */
uint32_t btf_name(raw_btf* btf, const char* name);
/* Makes later uses of `name` write that offset instead. */
void btf_force_name(raw_btf* btf, const char* name, uint32_t offset);

/* Sets the next record's flag: btf_enum(flagged(btf), ...). */
raw_btf* flagged(raw_btf* btf);

/* Only the first three words. This and the functions below return the ID in the file. */
uint32_t btf_record(raw_btf* btf, unsigned kind, const char* name, uint32_t count, uint32_t third);
void btf_word(raw_btf* btf, uint32_t word);

uint32_t btf_scalar(raw_btf* btf, const char* name, uint32_t size, unsigned encoding,
                    unsigned offset, unsigned bits);
/* A signed integer that fills its size. */
uint32_t btf_int(raw_btf* btf, const char* name, uint32_t size);
uint32_t btf_float(raw_btf* btf, const char* name, uint32_t size);
uint32_t btf_pointer(raw_btf* btf, uint32_t target);
uint32_t btf_const(raw_btf* btf, uint32_t target);
uint32_t btf_typedef(raw_btf* btf, const char* name, uint32_t target);
/* Of a struct, or of a union if it is flagged. */
uint32_t btf_forward(raw_btf* btf, const char* name);
/* Indexed by type 1. */
uint32_t btf_array(raw_btf* btf, uint32_t element, uint32_t count);
uint32_t btf_struct(raw_btf* btf, const char* name, uint32_t size, const btf_item* members,
                    size_t count);
uint32_t btf_union(raw_btf* btf, const char* name, uint32_t size, const btf_item* members,
                   size_t count);
uint32_t btf_enum(raw_btf* btf, const char* name, uint32_t size, const btf_item* enumerators,
                  size_t count);
uint32_t btf_enum64(raw_btf* btf, const char* name, const btf_item* enumerators, size_t count);
uint32_t btf_prototype(raw_btf* btf, uint32_t result, const btf_item* parameters, size_t count);
uint32_t btf_function(raw_btf* btf, const char* name, uint32_t prototype, unsigned linkage);
uint32_t btf_variable(raw_btf* btf, const char* name, uint32_t type, unsigned linkage);
uint32_t btf_section(raw_btf* btf, const char* name, uint32_t size, const btf_entry* entries,
                     size_t count);
uint32_t btf_decl_tag(raw_btf* btf, const char* text, uint32_t target, int item);
uint32_t btf_type_tag(raw_btf* btf, const char* text, uint32_t target);

/* Gives the file a layout section, and the long header if it lacks that. The section describes the
   known kinds, and `kind` as having those bytes after its head and for each item. Call once. */
void btf_describe_kind(raw_btf* btf, unsigned kind, unsigned fixed, unsigned each);

/* The bytes that follow a known kind's head, and those of each of its items. */
extern const unsigned char btf_extents[BTF_LOCSEC + 1][2];

byte_span btf_finish(const raw_btf* btf);

#endif
