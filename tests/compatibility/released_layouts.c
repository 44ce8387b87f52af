/* The files that the release wrote give the layouts that this compiler gives their source. */
#include <ctf-ext.h>

#include "building.h"
#include "inputs/types.h"

enum { ENCODING_COUNT = 4 };
static const char* const formats[] = {"gnu", "sun", "freebsd"};
static const char* const encodings[ENCODING_COUNT] = {"little-compress", "little-no-compress",
                                                      "big-compress", "big-no-compress"};

static ctf_archive_t* open_written(const char* name) {
  return keep_archive(ctf_open(scratch_format("%s/%s", WRITTEN_DIR, name), NULL, NULL));
}

static ctf_id_t find(ctf_dict_t* dict, const char* name) {
  return added(dict, ctf_lookup_by_name(dict, name));
}

static void assert_bits(ctf_dict_t* dict, const char* type, const char* name, uint64_t first,
                        uint64_t count) {
  ctf_membinfo_t member;
  ctf_ext_extent_t extent;
  assert_ok(dict, ctf_member_info(dict, find(dict, type), name, &member));
  assert_ok(dict, ctf_ext_type_extent(dict, member.ctm_type, &extent));
  ck_assert_msg(member.ctm_offset + extent.first_bit == first && extent.bits == count,
                "%s of %s is misplaced", name, type);
}

/* The bit-field is the only part of `record` that is set. */
static void assert_bit_field(ctf_dict_t* dict, const char* name, const struct record* record) {
  uint64_t end = 0, count = 0;
  for (size_t bit = 0; bit < 8 * sizeof *record; bit++)
    if (((const unsigned char*)record)[bit / 8] >> (HOST_IS_BIG_ENDIAN ? 7 - bit % 8 : bit % 8) & 1)
      end = bit + 1, count++;
  assert_bits(dict, "struct record", name, end - count, count);
}

#define ASSERT_TYPE(type)                                                                          \
  ck_assert_int_eq(ctf_type_size(dict, find(dict, #type)), sizeof(type));                          \
  ck_assert_int_eq(ctf_type_align(dict, find(dict, #type)), _Alignof(type))
#define ASSERT_MEMBER(type, name)                                                                  \
  assert_bits(dict, #type, #name, 8 * offsetof(type, name), 8 * sizeof(__typeof__((type){0}.name)))
#define ASSERT_BIT_FIELD(name)                                                                     \
  do {                                                                                             \
    static struct record record;                                                                   \
    record.name = 0;                                                                               \
    record.name--;                                                                                 \
    assert_bit_field(dict, #name, &record);                                                        \
  } while (0)
#define ASSERT_ENUMERATOR(name)                                                                    \
  assert_text(ctf_enum_name(dict, find(dict, "enum colour"), name), #name)

static void assert_layouts(ctf_dict_t* dict) {
  ASSERT_TYPE(port_t);
  ASSERT_TYPE(enum colour);
  ASSERT_ENUMERATOR(RED);
  ASSERT_ENUMERATOR(GREEN);
  ASSERT_ENUMERATOR(BLUE);
  ASSERT_TYPE(union value);
  ASSERT_MEMBER(union value, whole);
  ASSERT_MEMBER(union value, real);
  ASSERT_MEMBER(union value, bytes);
  ASSERT_TYPE(struct record);
  ASSERT_MEMBER(struct record, tag);
  ASSERT_MEMBER(struct record, count);
  ASSERT_MEMBER(struct record, ports);
  ASSERT_BIT_FIELD(low);
  ASSERT_BIT_FIELD(middle);
  ASSERT_BIT_FIELD(high);
  ASSERT_MEMBER(struct record, colour);
  ASSERT_MEMBER(struct record, value);
  ASSERT_MEMBER(struct record, at);
  ASSERT_TYPE(struct extra);
  ASSERT_MEMBER(struct extra, kind);
  ASSERT_MEMBER(struct extra, record);
  ASSERT_MEMBER(struct extra, port);
#ifdef _LP64
  ASSERT_TYPE(struct node);
  ASSERT_MEMBER(struct node, next);
  ASSERT_MEMBER(struct node, record);
  ASSERT_MEMBER(struct node, handle);
  ASSERT_MEMBER(struct node, print);
  ASSERT_MEMBER(struct node, weight);
#endif
}

static void assert_pair(ctf_dict_t* first, ctf_dict_t* second) {
  assert_layouts(second);
  ck_assert_int_eq(ctf_type_size(first, find(first, "struct clash")), sizeof(int));
  ck_assert_int_eq(ctf_type_size(second, find(second, "struct clash")), sizeof(char[24]));
}

static void assert_symbols(ctf_dict_t* first, ctf_dict_t* second) {
  assert_name(first, ctf_lookup_by_symbol_name(first, "first_node"), "struct node");
  assert_id(ctf_lookup_by_symbol_name(second, "second_clash"), find(second, "struct clash"));
  const ctf_id_t function = ctf_lookup_by_symbol_name(second, "port_of");
  assert_text(scratch_string(ctf_ext_type_declaration(second, function, "port_of")),
              "port_t port_of(struct extra *, ...)");
}

static ctf_dict_t* open_with_parent(const char* format, const char* ending) {
  ctf_dict_t* parent =
      open_member(open_written(scratch_format("%s-parent%s", format, ending)), NULL);
  ctf_dict_t* child = open_member(open_written(scratch_format("%s-child%s", format, ending)), NULL);
  assert_ok(parent, ctf_setmodel(parent, CTF_MODEL_LP64));
  assert_ok(child, ctf_setmodel(child, CTF_MODEL_LP64));
  assert_ok(child, ctf_import(child, parent));
  assert_text(ctf_label_topmost(parent), "base");
  assert_text(ctf_ext_parent_label(child), "base");
  return child;
}

TEST_EACH(raw_dicts, COUNT_OF(formats) * ENCODING_COUNT) {
  const char* ending = scratch_format("-%s.ctf", encodings[row % ENCODING_COUNT]);
  ctf_dict_t* child = open_with_parent(formats[row / ENCODING_COUNT], ending);
  assert_pair(ctf_parent_dict(child), child);
}

TEST_EACH(objects, COUNT_OF(formats)) {
  ctf_dict_t* child = open_with_parent(formats[row], ".o");
  assert_pair(ctf_parent_dict(child), child);
  assert_symbols(ctf_parent_dict(child), child);
}

TEST_EACH(archives, ENCODING_COUNT) {
  ctf_archive_t* archive = open_written(scratch_format("archive-%s.ctfa", encodings[row]));
  assert_text(list_archive(archive, false), ".ctf first second");
  assert_pair(open_member(archive, "first"), open_member(archive, "second"));
  assert_symbols(open_member(archive, "first"), open_member(archive, "second"));
}
