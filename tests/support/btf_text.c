#include "btf_text.h"

#include <check.h>
#include <inttypes.h>
#include <string.h>

#include "listing.h"
#include "raw_btf.h"

typedef struct {
  byte_span base_strings, strings;
  raw_buffer text;
  uint32_t next_id;
} reader;

static uint32_t word_at(const unsigned char* start, size_t index) {
  uint32_t word = 0;
  memcpy(&word, start + (4 * index), sizeof word);
  return word;
}

static byte_span section_of(byte_span file, size_t field) {
  const size_t start = word_at(file.data + BTF_HEADER_LENGTH, 0) + word_at(file.data + field, 0);
  const byte_span section = {file.data + start, word_at(file.data + field, 1)};
  ck_assert_uint_le(start + section.size, file.size);
  return section;
}

static const char* name_at(const reader* r, uint32_t offset) {
  ck_assert_uint_lt(offset, r->base_strings.size + r->strings.size);
  return (const char*)(offset < r->base_strings.size
                           ? r->base_strings.data + offset
                           : r->strings.data + (offset - r->base_strings.size));
}

static const char* item_text(const reader* r, unsigned kind, bool flag, const unsigned char* item) {
  const uint32_t first = word_at(item, 0);
  if (kind > BTF_ENUM64)
    return scratch_format("%u", first);
  const uint32_t second = word_at(item, 1);
  if (kind == BTF_PROTO)
    return scratch_format("%s:%u", name_at(r, first), second);
  if (kind == BTF_ENUM)
    return scratch_format(flag ? "%s=%d" : "%s=%u", name_at(r, first), second);
  const uint32_t third = word_at(item, 2);
  if (kind == BTF_ENUM64)
    return scratch_format(flag ? "%s=%" PRId64 : "%s=%" PRIu64, name_at(r, first),
                          (uint64_t)third << 32 | second);
  if (kind == BTF_DATASEC)
    return scratch_format("%u@%u+%u", first, second, third);
  if (flag && third >> 24 != 0)
    return scratch_format("%s:%u@%u+%u", name_at(r, first), second, third & 0xffffff, third >> 24);
  return scratch_format("%s:%u@%u", name_at(r, first), second, third);
}

static const char* fixed_text(unsigned kind, const unsigned char* data) {
  const uint32_t first = word_at(data, 0);
  if (kind == BTF_INT)
    return scratch_format("%u/%u/%u", first >> 24, first >> 16 & 0xff, first & 0xffff);
  if (kind == BTF_ARRAY)
    return scratch_format("%u[%u]:%u", first, word_at(data, 2), word_at(data, 1));
  return scratch_format("%d", (int32_t)first);
}

/* Returns its length. */
static size_t put_record(reader* r, const unsigned char* record) {
  static const char* const titles[] = {
      NULL,      "INT",      "PTR",      "ARRAY",    "STRUCT",    "UNION",     "ENUM",  "FWD",
      "TYPEDEF", "VOLATILE", "CONST",    "RESTRICT", "FUNC",      "PROTO",     "VAR",   "DATASEC",
      "FLOAT",   "DECL_TAG", "TYPE_TAG", "ENUM64",   "LOC_PARAM", "LOC_PROTO", "LOCSEC"};
  const unsigned kind = word_at(record, 1) >> 24 & 0x7f;
  const bool flag = word_at(record, 1) >> 31;
  const uint32_t count = word_at(record, 1) & 0xffffff;
  ck_assert(kind >= BTF_INT && kind <= BTF_LOCSEC);
  const size_t fixed = btf_extents[kind][0];
  const size_t each = btf_extents[kind][1];

  raw_buffer line = {0};
  listing_add(&line, scratch_format("%u %s%s", r->next_id++, titles[kind], flag ? "*" : ""));
  if (word_at(record, 0) != 0)
    listing_add(&line, name_at(r, word_at(record, 0)));
  listing_add(&line, scratch_format("%u", word_at(record, 2)));
  if (kind == BTF_FUNC)
    listing_add(&line, scratch_format("%u", count));
  if (fixed != 0)
    listing_add(&line, fixed_text(kind, record + 12));
  for (size_t i = 0; each != 0 && i < count; i++)
    listing_add(&line, item_text(r, kind, flag, record + 12 + fixed + (i * each)));
  raw_put_bytes(&r->text, line.data, line.size);
  raw_put_bytes(&r->text, "\n", 1);
  return 12 + fixed + (count * each);
}

static const char* put_file(reader* r, byte_span file) {
  const byte_span types = section_of(file, BTF_TYPE_OFFSET);
  r->base_strings = r->strings;
  r->strings = section_of(file, BTF_STRING_OFFSET);
  r->text = (raw_buffer){0};
  for (size_t at = 0; at < types.size;)
    at += put_record(r, types.data + at);
  return listing_text(&r->text);
}

const char* btf_text(byte_span file) { return put_file(&(reader){.next_id = 1}, file); }

const char* split_btf_text(byte_span file, byte_span base) {
  reader r = {.next_id = 1};
  put_file(&r, base);
  return put_file(&r, file);
}
