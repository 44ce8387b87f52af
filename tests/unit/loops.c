/* Types that refer to themselves, and chains too deep for any stack. */
#include "testing.h"

static int visit_nothing(const char* name, ctf_id_t type, unsigned long offset, int depth,
                         void* unused) {
  (void)name, (void)type, (void)offset, (void)depth, (void)unused;
  return 0;
}

TEST_EACH(a_typedef_loop_of_any_length_is_corrupt, 4) {
  static const ctf_id_t lengths[] = {1, 2, 3, 5000};
  raw_dict* raw = raw_new();
  for (ctf_id_t id = 1; id <= lengths[row]; id++)
    raw_typedef(raw, "t", (id % lengths[row]) + 1);
  ctf_id_t outside = raw_const(raw, 1);
  ctf_dict_t* dict = open_raw(raw);
  assert_fails(dict, ctf_type_resolve(dict, 1), ECTF_CORRUPT);
  assert_contains(list_diagnostics(dict), "error: type 1 cycle detected");
  assert_fails(dict, ctf_type_size(dict, outside), ECTF_CORRUPT);
  assert_fails(dict, ctf_type_align(dict, outside), ECTF_CORRUPT);
  assert_fails(dict, ctf_member_count(dict, outside), ECTF_CORRUPT);
}

TEST(a_declarator_loop_cannot_be_named) {
  raw_dict* raw = raw_new();
  raw_int(raw, "int", 4);
  raw_pointer(raw, 2);
  raw_const(raw, 3);
  raw_array(raw, 4, 1);
  raw_function(raw, 5, NULL, 0);
  raw_function(raw, 1, ARGUMENTS(6, 6));
  ctf_id_t last = raw_slice(raw, 7, 1, 0, 1);
  ctf_dict_t* dict = open_raw(raw);
  for (ctf_id_t id = 2; id <= last; id++)
    assert_null(dict, ctf_type_aname(dict, id), ECTF_CORRUPT);
  assert_text(list_dump(dict, CTF_SECT_TYPE),
              "0x1: (kind 1) int (format 0x1) (size 0x4) (aligned at 0x4)\n|");
}

TEST(an_array_of_itself_has_no_size) {
  raw_dict* raw = raw_new();
  raw_array(raw, 1, 1);
  ctf_dict_t* dict = open_raw(raw);
  assert_fails(dict, ctf_type_size(dict, 1), ECTF_CORRUPT);
  assert_fails(dict, ctf_type_align(dict, 1), ECTF_CORRUPT);
}

TEST(a_slice_of_itself_has_no_encoding) {
  raw_dict* raw = raw_new();
  raw_slice(raw, 1, 1, 0, 1);
  ctf_dict_t* dict = open_raw(raw);
  ctf_encoding_t encoding;
  assert_fails(dict, ctf_type_encoding(dict, 1, &encoding), ECTF_CORRUPT);
  assert_null(dict, ctf_enum_name(dict, 1, 0), ECTF_CORRUPT);
}

TEST(a_struct_inside_itself_is_corrupt) {
  raw_dict* raw = raw_new();
  raw_struct(raw, "s", 4, MEMBERS({"", 1, 0}, {"", 1, 0}));
  ctf_dict_t* dict = open_raw(raw);
  ctf_membinfo_t member;
  assert_fails(dict, ctf_type_align(dict, 1), ECTF_CORRUPT);
  assert_fails(dict, ctf_type_visit(dict, 1, visit_nothing, NULL), ECTF_CORRUPT);
  assert_fails(dict, ctf_member_info(dict, 1, "absent", &member), ECTF_CORRUPT);

  ctf_next_t* next = NULL;
  set_other_error(dict, ECTF_CORRUPT);
  while (ctf_member_next(dict, 1, &next, NULL, NULL, CTF_MN_RECURSE) >= 0)
    continue;
  assert_error(ctf_errno(dict), ECTF_CORRUPT);
  ctf_next_destroy(next);
}

TEST(comparing_pointer_loops_ends) {
  raw_dict* raw = raw_new();
  raw_pointer(raw, 1);
  raw_pointer(raw, 2);
  ctf_dict_t* dict = open_raw(raw);
  ck_assert_int_eq(ctf_type_compat(dict, 1, dict, 2), 0);
  assert_contains(list_diagnostics(dict), "cycle detected");
}

TEST(a_failed_alignment_is_forgotten_once_the_missing_type_is_added) {
  raw_dict* raw = raw_new();
  raw_struct(raw, "outer", 4, MEMBERS({"inner", 2, 0}));
  raw_struct(raw, "inner", 4, MEMBERS({"missing", 3, 0}));
  ctf_dict_t* dict = open_raw(raw);
  assert_fails(dict, ctf_type_align(dict, 1), ECTF_BADID);
  assert_fails(dict, ctf_type_align(dict, 1), ECTF_BADID);
  const ctf_encoding_t encoding = {CTF_INT_SIGNED, 0, 32};
  assert_id(ctf_add_integer(dict, CTF_ADD_ROOT, "int", &encoding), 3);
  ck_assert_int_eq(ctf_type_align(dict, 1), 4);
}

TEST(a_struct_may_point_to_itself) {
  raw_dict* raw = raw_new();
  raw_pointer(raw, raw_struct(raw, "node", 8, MEMBERS({"next", 2, 0})));
  assert_text(list_visit(open_raw(raw), 1), "0/:1@0 1/next:2@0");
}

TEST(a_long_typedef_chain_is_not_a_loop) {
  raw_dict* raw = raw_new();
  ctf_id_t type = raw_int(raw, "int", 4);
  for (int i = 0; i < 100000; i++)
    type = raw_typedef(hidden(raw), "t", type);
  assert_id(ctf_type_resolve(open_raw(raw), type), 1);
}

TEST(extreme_nesting_does_not_overflow_the_stack) {
  enum { DEPTH = 200000 };
  raw_dict* raw = raw_new();
  ctf_id_t pointer = raw_int(raw, "int", 4);
  ctf_id_t array = pointer;
  ctf_id_t record = pointer;
  for (int i = 0; i < DEPTH; i++) {
    pointer = raw_pointer(raw, pointer);
    array = raw_array(raw, array, 1);
    record = raw_struct(raw, NULL, 4, MEMBERS({"", record, 0}));
  }
  ctf_dict_t* dict = open_raw(raw);
  assert_fails(dict, ctf_type_lname(dict, pointer, NULL, 0), ECTF_CORRUPT);
  assert_fails(dict, ctf_type_size(dict, array), ECTF_CORRUPT);
  assert_text(
      list_diagnostics(dict),
      "error: type 927bf nests more pointers, arrays and functions than the limit of 16384\n"
      "error: type 927c0 nests more arrays than the limit of 16384\n");
  ck_assert_int_eq(ctf_type_align(dict, array), 4);
  ck_assert_int_eq(ctf_type_align(dict, record), 4);
  ck_assert_int_eq(ctf_type_visit(dict, record, visit_nothing, NULL), 0);
}

TEST(shared_members_do_not_take_exponential_time) {
  raw_dict* raw = raw_new();
  ctf_id_t type = raw_int(raw, "int", 4);
  for (int i = 0; i < 60; i++)
    type = raw_union(raw, NULL, 4, MEMBERS({"", type, 0}, {"", type, 0}));
  ctf_dict_t* dict = open_raw(raw);
  ctf_membinfo_t member;
  ck_assert_int_eq(ctf_type_align(dict, type), 4);
  ck_assert_int_eq(ctf_member_info(dict, type, "absent", &member), -1);
}
