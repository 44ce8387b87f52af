/* What each query answers for each kind of type. */
#include "testing.h"

enum {
  INT = 1,
  DOUBLE,
  VOID,
  POINTER,
  ARRAY,
  FUNCTION,
  STRUCT,
  ENUM,
  FORWARD,
  UNKNOWN,
  TYPEDEF,
  CONST,
  TYPEDEF_OF_0,
  SLICE,
  ENUM_SLICE,
  TYPEDEF_SLICE,
  SLICE_SLICE,
  SLICE_OF_0,
  PAST_THE_END
};

static raw_dict* raw_sample(void) {
  raw_dict* raw = raw_new();
  raw_int(raw, "int", 4);
  raw_double(raw);
  raw_int(raw, "void", 0);
  raw_pointer(raw, INT);
  raw_array(raw, DOUBLE, 3);
  raw_function(raw, DOUBLE, ARGUMENTS(INT, POINTER, 0));
  raw_struct(raw, "s", 8, MEMBERS({"a", INT, 0}, {"b", INT, 32}));
  raw_enum(raw, "e", 4, ENUMERATORS({"A", 1}));
  raw_forward(raw, "f", CTF_K_UNION);
  raw_unknown(raw, "vector");
  raw_typedef(raw, "int_t", INT);
  raw_const(raw, TYPEDEF);
  raw_typedef(raw, "nothing_t", 0);
  raw_slice(raw, INT, 2, 1, 9);
  raw_slice(raw, ENUM, 1, 0, 2);
  raw_slice(raw, TYPEDEF, 1, 0, 5);
  raw_slice(raw, SLICE, 1, 2, 3);
  raw_slice(raw, 0, 1, 0, 4);
  return raw;
}

static ctf_dict_t* sample(void) { return open_bytes(raw_finish(raw_sample()), raw_symtab_new()); }

/* Negative answers stand for a failure with that code. */
enum {
  BAD = -ECTF_BADID,
  NONREP = -ECTF_NONREPRESENTABLE,
  NOREF = -ECTF_NOTREF,
  PARTIAL = -ECTF_INCOMPLETE
};

static const struct {
  ctf_id_t type;
  long kind, resolved, reference, size, alignment;
} answers[] = {
    {0, BAD, NONREP, BAD, NONREP, NONREP},
    {INT, CTF_K_INTEGER, INT, NOREF, 4, 4},
    {DOUBLE, CTF_K_FLOAT, DOUBLE, NOREF, 8, 8},
    {VOID, CTF_K_INTEGER, VOID, NOREF, 0, 0},
    {POINTER, CTF_K_POINTER, POINTER, INT, 8, 8},
    {ARRAY, CTF_K_ARRAY, ARRAY, NOREF, 24, 8},
    {FUNCTION, CTF_K_FUNCTION, FUNCTION, NOREF, 0, 8},
    {STRUCT, CTF_K_STRUCT, STRUCT, NOREF, 8, 4},
    {ENUM, CTF_K_ENUM, ENUM, NOREF, 4, 4},
    {FORWARD, CTF_K_FORWARD, FORWARD, NOREF, PARTIAL, PARTIAL},
    {UNKNOWN, CTF_K_UNKNOWN, NONREP, NOREF, NONREP, NONREP},
    {TYPEDEF, CTF_K_TYPEDEF, INT, INT, 4, 4},
    {CONST, CTF_K_CONST, INT, TYPEDEF, 4, 4},
    {TYPEDEF_OF_0, CTF_K_TYPEDEF, NONREP, 0, NONREP, NONREP},
    {SLICE, CTF_K_INTEGER, SLICE, INT, 2, 2},
    {ENUM_SLICE, CTF_K_ENUM, ENUM_SLICE, ENUM, 1, 1},
    {TYPEDEF_SLICE, CTF_K_TYPEDEF, TYPEDEF_SLICE, TYPEDEF, 1, 1},
    {SLICE_SLICE, CTF_K_SLICE, SLICE_SLICE, SLICE, 1, 1},
    {SLICE_OF_0, BAD, SLICE_OF_0, 0, 1, 1},
    {PAST_THE_END, BAD, BAD, BAD, BAD, BAD},
};

/* Also moves the dict's error on, so that the next answer cannot be a stale one. */
static long answer(ctf_dict_t* dict, long result) {
  long value = result == -1 ? -ctf_errno(dict) : result;
  set_other_error(dict, 0);
  return value;
}

static void check_answers(ctf_dict_t* dict, int row) {
  ctf_id_t type = answers[row].type;
  ck_assert_int_eq(answer(dict, ctf_type_kind(dict, type)), answers[row].kind);
  ck_assert_int_eq(answer(dict, (long)ctf_type_resolve(dict, type)), answers[row].resolved);
  ck_assert_int_eq(answer(dict, (long)ctf_type_reference(dict, type)), answers[row].reference);
  ck_assert_int_eq(answer(dict, ctf_type_size(dict, type)), answers[row].size);
  ck_assert_int_eq(answer(dict, ctf_type_align(dict, type)), answers[row].alignment);
}

TEST_EACH(basic_queries_by_kind, COUNT_OF(answers)) { check_answers(sample(), row); }

TEST_EACH(a_child_gives_the_same_answers_and_errors, COUNT_OF(answers)) {
  ctf_dict_t* parent = sample();
  ctf_dict_t* child = open_bytes(raw_finish(raw_new_child()), raw_symtab_new());
  ck_assert_int_eq(ctf_import(child, parent), 0);
  check_answers(child, row);
}

TEST(encodings_by_kind) {
  ctf_dict_t* dict = sample();
  assert_text(describe_encoding(dict, INT), "1/0/32");
  assert_text(describe_encoding(dict, DOUBLE), "2/0/64");
  assert_text(describe_encoding(dict, ENUM), "1/0/0");
  assert_text(describe_encoding(dict, SLICE), "1/1/9");
  assert_text(describe_encoding(dict, ENUM_SLICE), "1/0/2");
  assert_text(describe_encoding(dict, TYPEDEF_SLICE), "1/0/5");
  assert_text(describe_encoding(dict, SLICE_SLICE), "1/2/3");
}

TEST(other_kinds_have_no_encoding) {
  static const ctf_id_t others[] = {POINTER, ARRAY,   FUNCTION, STRUCT,      FORWARD,
                                    UNKNOWN, TYPEDEF, CONST,    TYPEDEF_OF_0};
  ctf_dict_t* dict = sample();
  ctf_encoding_t encoding;
  for (size_t i = 0; i < COUNT_OF(others); i++)
    assert_fails(dict, ctf_type_encoding(dict, others[i], &encoding), ECTF_NOTINTFP);
  assert_fails(dict, ctf_type_encoding(dict, 0, &encoding), ECTF_BADID);
  assert_fails(dict, ctf_type_encoding(dict, SLICE_OF_0, &encoding), ECTF_BADID);
}

TEST_EACH(unrepresentable_types_have_no_parts, 3) {
  static const ctf_id_t types[] = {0, UNKNOWN, TYPEDEF_OF_0};
  ctf_dict_t* dict = sample();
  ctf_membinfo_t member;
  ctf_funcinfo_t function;
  assert_fails(dict, ctf_member_info(dict, types[row], "a", &member), ECTF_NONREPRESENTABLE);
  assert_fails(dict, ctf_member_count(dict, types[row]), ECTF_NONREPRESENTABLE);
  assert_null(dict, ctf_enum_name(dict, types[row], 1), ECTF_NONREPRESENTABLE);
  assert_fails(dict, ctf_func_type_info(dict, types[row], &function), ECTF_NONREPRESENTABLE);
}

TEST(a_forward_has_a_tag_and_no_parts) {
  ctf_dict_t* dict = sample();
  ctf_membinfo_t member;
  ctf_funcinfo_t function;
  ck_assert_int_eq(ctf_type_kind_forwarded(dict, FORWARD), CTF_K_UNION);
  ck_assert_int_eq(ctf_type_kind_forwarded(dict, STRUCT), CTF_K_STRUCT);
  assert_fails(dict, ctf_member_info(dict, FORWARD, "a", &member), ECTF_NOTSOU);
  assert_fails(dict, ctf_member_count(dict, FORWARD), ECTF_NOTSUE);
  assert_null(dict, ctf_enum_name(dict, FORWARD, 1), ECTF_NOTENUM);
  assert_fails(dict, ctf_func_type_info(dict, FORWARD, &function), ECTF_NOTFUNC);
}

TEST(ids_outside_the_dict_are_not_truncated_into_it) {
  ctf_dict_t* dict = sample();
  assert_fails(dict, ctf_type_kind(dict, CHILD_ID(1)), ECTF_BADID);
  assert_fails(dict, ctf_type_kind(dict, CTF_ERR), ECTF_BADID);
  if (sizeof(ctf_id_t) > 4)
    assert_fails(dict, ctf_type_kind(dict, (ctf_id_t)UINT64_C(0x100000001)), ECTF_BADID);
}

TEST(array_info_does_not_see_through_typedefs) {
  raw_dict* raw = raw_sample();
  ctf_id_t alias = raw_typedef(raw, "triple", ARRAY);
  ctf_dict_t* dict = open_raw(raw);
  ctf_arinfo_t array;
  ck_assert_int_eq(ctf_array_info(dict, ARRAY, &array), 0);
  assert_id(array.ctr_contents, DOUBLE);
  assert_id(array.ctr_index, INT);
  ck_assert_uint_eq(array.ctr_nelems, 3);
  assert_fails(dict, ctf_array_info(dict, alias, &array), ECTF_NOTARRAY);
}

TEST(a_recorded_array_size_wins) {
  raw_dict* raw = raw_sample();
  ctf_id_t padded = raw_sized_array(raw, 100, (ctf_arinfo_t){INT, INT, 3});
  ck_assert_int_eq(ctf_type_size(open_raw(raw), padded), 100);
}

TEST(function_info_sees_through_typedefs) {
  raw_dict* raw = raw_sample();
  ctf_id_t alias = raw_typedef(raw, "handler", FUNCTION);
  ctf_id_t nullary = raw_function(raw, INT, NULL, 0);
  ctf_dict_t* dict = open_raw(raw);
  ctf_funcinfo_t function;
  ck_assert_int_eq(ctf_func_type_info(dict, alias, &function), 0);
  assert_id(function.ctc_return, DOUBLE);
  ck_assert_uint_eq(function.ctc_argc, 2);
  ck_assert_uint_eq(function.ctc_flags, CTF_FUNC_VARARG);
  ck_assert_int_eq(ctf_func_type_info(dict, nullary, &function), 0);
  ck_assert_uint_eq(function.ctc_argc, 0);
  ck_assert_uint_eq(function.ctc_flags, 0);
}

TEST(arguments_are_copied_up_to_the_smaller_count) {
  ctf_dict_t* dict = sample();
  ctf_id_t arguments[] = {77, 77, 77};
  ck_assert_int_eq(ctf_func_type_args(dict, FUNCTION, 1, arguments), 0);
  assert_id(arguments[0], INT);
  assert_id(arguments[1], 77);
  ck_assert_int_eq(ctf_func_type_args(dict, FUNCTION, 3, arguments), 0);
  assert_id(arguments[1], POINTER);
  assert_id(arguments[2], 77);
}

TEST(the_pointer_to_a_type_is_the_last_one) {
  raw_dict* raw = raw_sample();
  ctf_id_t last = raw_pointer(hidden(raw), INT);
  ctf_dict_t* dict = open_raw(raw);
  assert_id(ctf_type_pointer(dict, INT), last);
  assert_id(ctf_type_pointer(dict, CONST), last);
  assert_fails(dict, ctf_type_pointer(dict, DOUBLE), ECTF_NOTYPE);
  assert_fails(dict, ctf_type_pointer(dict, PAST_THE_END), ECTF_NOTYPE);
}

TEST(types_order_by_dict_and_then_id) {
  ctf_dict_t* one = sample();
  ctf_dict_t* other = sample();
  ck_assert_int_eq(ctf_type_cmp(one, INT, one, INT), 0);
  ck_assert_int_lt(ctf_type_cmp(one, INT, one, ENUM), 0);
  ck_assert_int_gt(ctf_type_cmp(one, ENUM, one, INT), 0);
  int order = ctf_type_cmp(one, INT, other, INT);
  ck_assert_int_ne(order, 0);
  ck_assert_int_eq(ctf_type_cmp(one, ENUM, other, INT), order);
  ck_assert_int_eq(ctf_type_cmp(other, INT, one, ENUM), -order);
}

TEST(compatibility_by_kind) {
  raw_dict* raw = raw_sample();
  const struct {
    ctf_id_t ours, theirs;
    int compatible;
  } pairs[] = {
      {INT, CONST, 1},
      {INT, ENUM, 1},
      {ENUM, VOID, 1},
      {INT, DOUBLE, 0},
      {INT, raw_int(raw, "renamed", 4), 1},
      {INT, raw_int(raw, "short", 2), 0},
      {POINTER, raw_pointer(raw, TYPEDEF), 1},
      {POINTER, raw_pointer(raw, DOUBLE), 0},
      {ARRAY, ARRAY, 1},
      {ARRAY, raw_array(raw, DOUBLE, 4), 0},
      {ARRAY, raw_array(raw, INT, 3), 0},
      {STRUCT, raw_struct(hidden(raw), "s", 8, NULL, 0), 1},
      {STRUCT, raw_struct(hidden(raw), "s", 12, NULL, 0), 0},
      {STRUCT, raw_struct(raw, "t", 8, NULL, 0), 0},
      {STRUCT, raw_union(raw, "s", 8, NULL, 0), 0},
      {STRUCT, raw_forward(hidden(raw), "s", CTF_K_STRUCT), 0},
      {ENUM, raw_enum(hidden(raw), "e", 4, ENUMERATORS({"Z", 9})), 1},
      {ENUM, raw_enum(raw, "other", 4, ENUMERATORS({"Y", 1})), 0},
      {FORWARD, raw_forward(raw, "f", CTF_K_STRUCT), 1},
      {FORWARD, raw_forward(raw, "g", CTF_K_UNION), 0},
      {FUNCTION, FUNCTION, 0},
  };
  ctf_dict_t* ours = open_raw(raw_sample());
  ctf_dict_t* theirs = open_raw(raw);
  for (size_t i = 0; i < COUNT_OF(pairs); i++)
    ck_assert_msg(ctf_type_compat(ours, pairs[i].ours, theirs, pairs[i].theirs) ==
                      pairs[i].compatible,
                  "pair %zu", i);
  ck_assert_int_eq(ctf_type_compat(ours, 999, ours, 999), 1);
}

TEST(a_function_is_compatible_with_its_own_typedef) {
  raw_dict* raw = raw_sample();
  ctf_id_t alias = raw_typedef(raw, "handler", FUNCTION);
  ctf_dict_t* dict = open_raw(raw);
  ck_assert_int_eq(ctf_type_compat(dict, FUNCTION, dict, alias), 1);
}
