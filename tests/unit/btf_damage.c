/* Damaged BTF, and BTF of other versions, is refused with a message that says why. */
#include "btf_calls.h"

static void assert_refusal(byte_span bytes, int code, const char* reason) {
  assert_error(open_error(bytes, NULL), code);
  assert_contains(list_diagnostics(NULL), reason);
}

TEST_EACH(every_cut_is_refused, 4) {
  const byte_span bytes = btf_finish(btf_kernel_as(btf_format_at(row)));
  for (size_t size = 4; size < bytes.size; size++) {
    assert_error(open_error(scratch_copy(bytes.data, size, 0), NULL), ECTF_CORRUPT);
    assert_contains(list_diagnostics(NULL), "BTF");
  }
}

static const struct {
  size_t offset, width;
  uint32_t value;
  int code;
  const char* reason;
} headers[] = {
    {2, 1, 0, ECTF_CTFVERS, "BTF version 0 is not supported"},
    {2, 1, 2, ECTF_CTFVERS, "BTF version 2 is not supported"},
    {3, 1, 1, ECTF_FLAGS, "unknown flags"},
    {BTF_HEADER_LENGTH, 4, 20, ECTF_CORRUPT, "length is impossible"},
    {BTF_HEADER_LENGTH, 4, UINT32_MAX, ECTF_CORRUPT, "length is impossible"},
    {BTF_TYPE_OFFSET, 4, UINT32_MAX, ECTF_CORRUPT, "type section overruns"},
    {BTF_TYPE_LENGTH, 4, 0xfffffff0, ECTF_CORRUPT, "type section overruns"},
    {BTF_STRING_OFFSET, 4, 0xffffffd8, ECTF_CORRUPT, "string section overruns"},
    {BTF_STRING_LENGTH, 4, 6, ECTF_CORRUPT, "string section overruns"},
    {BTF_LAYOUT_LENGTH, 4, 400, ECTF_CORRUPT, "layout section overruns"},
    {BTF_TYPE_LENGTH, 4, 20, ECTF_CORRUPT, "sections overlap"},
    {BTF_LAYOUT_LENGTH, 4, 4, ECTF_CORRUPT, "sections overlap"},
    {BTF_TYPE_LENGTH, 4, 15, ECTF_CORRUPT, "no multiple of 4"},
    {BTF_STRING_LENGTH, 4, 4, ECTF_CORRUPT, "string has no end"},
    {36, 4, 1, ECTF_CTFVERS, "fields of a later version"},
};

TEST_EACH(a_bad_header_is_refused, 2 * COUNT_OF(headers)) {
  raw_btf* btf = btf_new_as((btf_format){.big_endian = row % 2, .header_length = 40});
  btf_int(btf, "int", 4);
  const byte_span bytes = btf_finish(btf);
  raw_store(bytes.data + headers[row / 2].offset, headers[row / 2].width, headers[row / 2].value,
            row % 2);
  assert_refusal(bytes, headers[row / 2].code, headers[row / 2].reason);
}

TEST_EACH(ctf_version_4_is_refused_as_a_version, 2 * 2) {
  const byte_span bytes =
      btf_finish(btf_kernel_as((btf_format){.big_endian = row % 2, .header_length = 80}));
  raw_store(bytes.data + (row < 2 ? 24 : 32), 8, UINT64_C(0xd167ae03a2c5) << 16 | 5, row % 2);
  assert_refusal(bytes, ECTF_CTFVERS, "CTF version 4 is not supported");
}

TEST_EACH(a_record_that_is_cut_short_is_refused, BTF_LOCSEC) {
  const unsigned kind = row + 1;
  raw_btf* btf = btf_with_int();
  btf_record(btf, kind, NULL, 1, 0);
  for (int bytes = 0; bytes < btf_extents[kind][0] + btf_extents[kind][1]; bytes += 4)
    btf_word(btf, 0);
  assert_error(open_error(btf_finish(btf), NULL), 0);
  btf->types.size -= 4;
  assert_refusal(btf_finish(btf), ECTF_CORRUPT, "offset 0x10: record overruns");
}

TEST_EACH(an_unknown_kind_needs_a_layout_that_describes_it, 4) {
  raw_btf* btf = btf_with_int();
  if (row != 1)
    btf_describe_kind(btf, row == 2 ? 23 : 24, row == 3 ? 2 : 0, 0);
  btf_record(btf, row == 0 ? 0 : 24, NULL, 0, 0);
  btf_word(btf, 0);
  assert_refusal(btf_finish(btf), ECTF_CORRUPT,
                 row == 0 ? "kind 0 is unknown" : "kind 24 is unknown");
}

static void add_citer(raw_btf* btf, int which, uint32_t id) {
  static const unsigned by_head[] = {BTF_PTR,      BTF_TYPEDEF, BTF_VOLATILE, BTF_CONST,
                                     BTF_RESTRICT, BTF_FUNC,    BTF_PROTO,    BTF_TYPE_TAG};
  const btf_item good = {NULL, INT, 0};
  const btf_item bad = {NULL, id, 0};
  // clang-format off
  switch (which) {
  case 0: btf_array(btf, id, 1); break;
  case 1: btf_record(btf, BTF_ARRAY, NULL, 0, 0); btf_word(btf, INT); btf_word(btf, id); btf_word(btf, 1); break;
  case 2: btf_struct(btf, NULL, 4, ITEMS(good, bad)); break;
  case 3: btf_union(btf, NULL, 1 << 30, ITEMS(good, bad)); break;
  case 4: btf_prototype(btf, INT, ITEMS(good, bad)); break;
  case 5: btf_prototype(btf, INT, ITEMS(good, good, good, good, bad)); break;
  case 6: btf_variable(btf, "v", id, BTF_STATIC); break;
  case 7: btf_section(btf, ".bss", 4, ENTRIES({id, 0, 4})); break;
  case 8: btf_decl_tag(btf, "tag", id, -1); break;
  default: btf_record(btf, by_head[which - 9], NULL, 0, id); break;
  }
  // clang-format on
}

/* ID 6 is the one that the library would give void. */
TEST_EACH(a_reference_past_the_last_record_is_refused, 2 * 17) {
  const uint32_t id = row % 2 ? 6 : 0x80000001;
  raw_btf* btf = btf_with_int();
  add_citer(btf, row / 2, id);
  for (int i = 0; i < 3; i++)
    btf_pointer(btf, INT);
  assert_refusal(btf_finish(btf), ECTF_CORRUPT,
                 scratch_format("type 2 refers to type %u, and there are only 5", id));
}

static void add_named(raw_btf* btf, int which) {
  const btf_item good = {NULL, INT, 0};
  const btf_item bad = {"bad", INT, 0};
  // clang-format off
  switch (which) {
  case 0: btf_typedef(btf, "bad", INT); break;
  case 1: btf_struct(btf, NULL, 4, ITEMS(good, bad)); break;
  case 2: btf_enum(btf, NULL, 4, ITEMS(good, bad)); break;
  case 3: btf_enum64(btf, NULL, ITEMS(good, {"bad", 0, INT64_MAX})); break;
  case 4: btf_prototype(btf, INT, ITEMS(good, bad)); break;
  case 5: btf_prototype(btf, INT, ITEMS(good, good, good, good, bad)); break;
  case 6: btf_variable(btf, "bad", INT, BTF_STATIC); break;
  default: btf_type_tag(btf, "bad", INT); break;
  }
  // clang-format on
}

TEST_EACH(a_name_outside_the_strings_is_refused, 2 * 8) {
  raw_btf* btf = btf_with_int();
  const uint32_t offset = row % 2 ? btf->strings.size : 0x80000001;
  btf_force_name(btf, "bad", offset);
  add_named(btf, row / 2);
  for (int i = 0; i < 3; i++)
    btf_pointer(btf, INT);
  assert_refusal(btf_finish(btf), ECTF_CORRUPT,
                 scratch_format("type 2 has a name at 0x%x, outside the strings", offset));
}

TEST_EACH(a_number_of_four_gigabytes_is_refused, 3) {
  raw_btf* btf = btf_with_int();
  if (row == 0)
    btf_scalar(btf, "n", UINT32_MAX, 0, 0, 8);
  else
    btf_record(btf, row == 1 ? BTF_FLOAT : BTF_ENUM, "n", 0, UINT32_MAX);
  assert_refusal(btf_finish(btf), ECTF_CORRUPT, "type 2 has an impossible size");
}

static uint32_t add_type_tags(raw_btf* btf, int count) {
  uint32_t id = INT;
  for (int i = 0; i < count; i++)
    id = btf_type_tag(btf, "tag", id);
  return id;
}

TEST(sixty_four_type_tags_are_the_most_in_a_row) {
  raw_btf* btf = btf_with_int();
  const ctf_id_t pointer = btf_pointer(btf, add_type_tags(btf, 64));
  ctf_dict_t* dict = open_btf(btf);
  assert_id(ctf_type_reference(dict, pointer), INT);
  ck_assert_uint_eq(strlen(list_tags(dict, pointer)), (64 * strlen("type:tag@-1 ")) - 1);
  btf_pointer(btf, add_type_tags(btf, 65));
  assert_refusal(btf_finish(btf), ECTF_CORRUPT, "limit of 64");
}

TEST_EACH(a_loop_of_type_tags_is_refused, 3) {
  raw_btf* btf = btf_with_int();
  const uint32_t loop = btf_type_tag(btf, "a", btf_type_tag(btf, "b", 3));
  if (row == 0)
    btf_pointer(btf, loop);
  else if (row == 1)
    btf_struct(flagged(btf), "s", 4, ITEMS({"a", loop, BIT_FIELD(0, 1)}));
  else
    btf_variable(btf, "v", loop, BTF_GLOBAL);
  assert_refusal(btf_finish(btf), ECTF_CORRUPT, "type tags loop");
}

TEST_EACH(a_type_that_is_made_of_itself_fails_its_uses, 3) {
  raw_btf* btf = btf_with_int();
  const ctf_id_t loop = row == 0   ? btf_typedef(btf, "t", btf_const(btf, 3))
                        : row == 1 ? btf_array(btf, 2, 1)
                                   : btf_struct(btf, "s", 4, ITEMS({"self", 2, 0}));
  btf_variable(btf, "v", loop, BTF_GLOBAL);
  ctf_dict_t* dict = open_btf(btf);
  assert_fails(dict, ctf_type_align(dict, loop), ECTF_CORRUPT);
  assert_null(dict, try_btf(dict, CTF_EXT_KERNEL_FIT, NULL).data, ECTF_CORRUPT);
  assert_contains(list_diagnostics(dict), "is made of itself");
}
