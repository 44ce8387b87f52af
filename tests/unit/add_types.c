/* Adding types: numbering, names, each call's checks and forward promotion. */
#include "building.h"

TEST(a_new_dict_is_native_nameless_and_empty) {
  int error = -1;
  ctf_dict_t* dict = keep_dict(ctf_create(&error));
  ck_assert_int_eq(error, 0);
  ck_assert_int_eq(ctf_getmodel(dict), sizeof(void*) == 8 ? CTF_MODEL_LP64 : CTF_MODEL_ILP32);
  assert_text(ctf_cuname(dict), NULL);
  assert_text(ctf_parent_name(dict), NULL);
  assert_text(list_types(dict, true), "");
}

TEST(ids_follow_call_order_and_nothing_is_merged) {
  ctf_dict_t* dict = new_dict();
  assert_id(add_int(dict, "int", 32), 1);
  assert_id(add_int(dict, "int", 32), 2);
  assert_refused(dict, ctf_add_pointer(dict, ROOT, NO_SUCH_ID), ECTF_BADID);
  assert_id(add_pointer(dict, 1), 3);
  assert_id(add_pointer(dict, 1), 4);
  assert_id(ctf_add_struct(dict, ROOT, "s"), 5);
  assert_id(ctf_add_struct(dict, ROOT, "s"), 6);
}

TEST(names_are_copied_and_empty_means_anonymous) {
  ctf_dict_t* dict = new_dict();
  char name[] = "int";
  ctf_id_t type = add_int(dict, name, 32);
  name[0] = 'a';
  assert_name(dict, type, "int");
  assert_text(ctf_type_name_raw(dict, ctf_add_struct(dict, ROOT, NULL)), "");
  assert_text(ctf_type_name_raw(dict, ctf_add_struct(dict, ROOT, "")), "");
}

TEST(visibility_is_zero_or_one_and_is_checked_last) {
  ctf_dict_t* dict = new_dict();
  add_forward(dict, "s", CTF_K_STRUCT);
  assert_refused(dict, ctf_add_integer(dict, 2, "int", BITS(32)), EINVAL);
  assert_refused(dict, ctf_add_pointer(dict, 2, 0), EINVAL);
  assert_refused(dict, ctf_add_struct(dict, 2, "s"), EINVAL);
  assert_refused(dict, ctf_add_integer(dict, 2, NULL, BITS(32)), ECTF_NONAME);
  assert_refused(dict, ctf_add_pointer(dict, 2, NO_SUCH_ID), ECTF_BADID);
}

TEST(there_are_four_name_spaces) {
  ctf_dict_t* dict = new_dict();
  add_int(dict, "x", 32);
  add_forward(dict, "x", CTF_K_STRUCT);
  added(dict, ctf_add_union(dict, ROOT, "x"));
  added(dict, ctf_add_enum(dict, ROOT, "x"));
  assert_found(dict, "x", 1);
  assert_found(dict, "struct x", 2);
  assert_found(dict, "union x", 3);
  assert_found(dict, "enum x", 4);
}

TEST(non_root_types_have_no_name_but_their_pointers_are_found) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t number = add_int(dict, "int", 32);
  added(dict, ctf_add_typedef(dict, NONROOT, "quiet", number));
  ctf_id_t pointer = added(dict, ctf_add_pointer(dict, NONROOT, number));
  assert_not_found(dict, "quiet");
  assert_text(list_types(dict, false), "1");
  assert_id(ctf_type_pointer(dict, number), pointer);
  assert_found(dict, "int *", pointer);
}

TEST(the_last_root_type_takes_a_name_but_the_widest_integer_does_on_reopening) {
  ctf_dict_t* dict = new_dict();
  add_int(dict, "int", 32);
  add_int(dict, "int", 16);
  add_typedef(dict, "t", 1);
  add_typedef(dict, "t", 2);
  assert_found(dict, "int", 2);
  assert_found(dict, "t", 4);
  ctf_dict_t* back = reopened(dict);
  assert_text(list_types(back, false), "1 2 3 4");
  assert_found(back, "int", 1);
  assert_found(back, "t", 4);
}

typedef ctf_id_t scalar_adder(ctf_dict_t*, uint32_t, const char*, const ctf_encoding_t*);
static scalar_adder* const scalar_adders[] = {ctf_add_integer, ctf_add_float};

TEST_EACH(a_scalar_needs_an_encoding_and_a_name, COUNT_OF(scalar_adders)) {
  ctf_dict_t* dict = new_dict();
  assert_refused(dict, scalar_adders[row](dict, ROOT, NULL, NULL), EINVAL);
  assert_refused(dict, scalar_adders[row](dict, ROOT, NULL, BITS(8)), ECTF_NONAME);
  assert_refused(dict, scalar_adders[row](dict, ROOT, "", BITS(8)), ECTF_NONAME);
}

TEST_EACH(a_scalar_is_a_power_of_two_bytes_whatever_its_offset, COUNT_OF(scalar_adders)) {
  static const unsigned sizes[][2] = {{0, 0}, {1, 1}, {8, 1}, {9, 2}, {17, 4}, {64, 8}, {80, 16}};
  ctf_dict_t* dict = new_dict();
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    ctf_id_t type = scalar_adders[row](dict, ROOT, "n", &(ctf_encoding_t){1, 200, sizes[i][0]});
    ck_assert_int_eq(ctf_type_size(dict, type), sizes[i][1]);
    assert_text(describe_encoding(dict, type), scratch_format("1/200/%u", sizes[i][0]));
  }
}

TEST_EACH(an_encoding_that_does_not_fit_is_refused, COUNT_OF(scalar_adders)) {
  ctf_dict_t* dict = new_dict();
  scalar_adder* add = scalar_adders[row];
  assert_refused(dict, add(dict, ROOT, "n", &(ctf_encoding_t){1, 256, 8}), EOVERFLOW);
  assert_refused(dict, add(dict, ROOT, "n", &(ctf_encoding_t){1, 0, 65536}), EOVERFLOW);
  ctf_id_t widest = add(dict, ROOT, "n", &(ctf_encoding_t){1, 255, 65535});
  assert_text(describe_encoding(reopened(dict), widest), "1/255/65535");
}

static ctf_id_t add_some_typedef(ctf_dict_t* dict, uint32_t visibility, ctf_id_t base) {
  return ctf_add_typedef(dict, visibility, "t", base);
}

static ctf_id_t add_some_slice(ctf_dict_t* dict, uint32_t visibility, ctf_id_t base) {
  return ctf_add_slice(dict, visibility, base, BITS(3));
}

static ctf_id_t (*const referrers[])(ctf_dict_t*, uint32_t, ctf_id_t) = {
    ctf_add_pointer,  ctf_add_const,    ctf_add_volatile,
    ctf_add_restrict, add_some_typedef, add_some_slice};

TEST_EACH(a_reference_exists_or_is_zero, COUNT_OF(referrers)) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t number = add_int(dict, "int", 32);
  assert_refused(dict, referrers[row](dict, ROOT, CTF_ERR), EINVAL);
  assert_refused(dict, referrers[row](dict, ROOT, 0xffffffff), EINVAL);
  assert_refused(dict, referrers[row](dict, ROOT, number + 1), ECTF_BADID);
  assert_id(ctf_type_reference(dict, referrers[row](dict, ROOT, number)), number);
  assert_id(ctf_type_reference(dict, referrers[row](dict, ROOT, 0)), 0);
}

TEST_EACH(a_reference_to_a_detached_parent_is_refused, COUNT_OF(referrers)) {
  ctf_dict_t* parent = new_dict();
  ctf_id_t number = add_int(parent, "int", 32);
  ctf_dict_t* child = new_child(parent);
  assert_ok(child, ctf_import(child, NULL));
  assert_refused(child, referrers[row](child, ROOT, number), ECTF_NOPARENT);
}

TEST_EACH(only_a_child_takes_child_ids, COUNT_OF(referrers)) {
  ctf_dict_t* dict = new_dict();
  add_int(dict, "int", 32);
  assert_refused(dict, referrers[row](dict, ROOT, CHILD_ID(1)), ECTF_BADID);
}

TEST(a_typedef_checks_range_then_name_then_base) {
  ctf_dict_t* dict = new_dict();
  assert_refused(dict, ctf_add_typedef(dict, ROOT, NULL, CTF_ERR), EINVAL);
  assert_refused(dict, ctf_add_typedef(dict, ROOT, NULL, NO_SUCH_ID), ECTF_NONAME);
  assert_refused(dict, ctf_add_typedef(dict, ROOT, "", 0), ECTF_NONAME);
}

TEST(an_array_needs_an_index_type_but_no_complete_element) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t number = add_int(dict, "int", 32);
  assert_refused(dict, ctf_add_array(dict, ROOT, NULL), EINVAL);
  assert_refused(dict, ctf_add_array(dict, ROOT, &(ctf_arinfo_t){NO_SUCH_ID, 1, 2}), ECTF_BADID);
  assert_refused(dict, ctf_add_array(dict, ROOT, &(ctf_arinfo_t){1, NO_SUCH_ID, 2}), ECTF_BADID);
  assert_refused(dict, ctf_add_array(dict, ROOT, &(ctf_arinfo_t){1, 0, 2}), ECTF_BADID);
  ck_assert_int_eq(ctf_type_size(dict, add_array(dict, number, 5)), 20);
  add_array(dict, 0, 2);
  assert_name(dict, add_array(dict, add_forward(dict, "s", CTF_K_STRUCT), 2), "struct s [2]");
}

TEST(the_warning_about_an_incomplete_index_names_the_index) {
  ctf_dict_t* dict = new_dict();
  ctf_arinfo_t info = {add_int(dict, "int", 32), 2, 4};
  add_forward(dict, "s", CTF_K_ENUM);
  assert_refused(dict, ctf_add_array(dict, ROOT, &info), ECTF_INCOMPLETE);
  assert_text(list_diagnostics(dict), "warning: ctf_add_array: index type 2 is incomplete\n");
}

TEST(array_bounds_print_outermost_first) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t grid = add_array(dict, add_array(dict, add_int(dict, "int", 32), 7), 2);
  assert_name(dict, grid, in_gnu_mode() ? "int [7][2]" : "int [2][7]");
}

TEST(setting_an_array_changes_its_size_and_alignment) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t byte = add_int(dict, "char", 8);
  ctf_arinfo_t info = {add_int(dict, "int", 32), byte, 3};
  ctf_id_t array = add_array(dict, byte, 2);
  ck_assert_int_eq(ctf_type_align(dict, array), 1);
  assert_refused(dict, ctf_set_array(dict, NO_SUCH_ID, &info), ECTF_BADID);
  assert_refused(dict, ctf_set_array(dict, byte, &info), ECTF_BADID);
  assert_ok(dict, ctf_set_array(dict, array, &info));
  ck_assert_int_eq(ctf_type_size(dict, array), 12);
  ck_assert_int_eq(ctf_type_align(dict, array), 4);
  assert_name(reopened(dict), array, "int [3]");
  assert_ok(dict, ctf_set_array(dict, array, &(ctf_arinfo_t){NO_SUCH_ID, NO_SUCH_ID, 1}));
}

TEST(a_function_checks_its_description) {
  ctf_dict_t* dict = new_dict();
  assert_refused(dict, ctf_add_function(dict, ROOT, NULL, NULL), EINVAL);
  assert_refused(dict, ctf_add_function(dict, ROOT, &(ctf_funcinfo_t){0, 0, 2}, NULL), EINVAL);
  assert_refused(dict, ctf_add_function(dict, ROOT, &(ctf_funcinfo_t){0, 1, 0}, NULL), EINVAL);
  assert_refused(dict, ctf_add_function(dict, ROOT, &(ctf_funcinfo_t){NO_SUCH_ID, 0, 0}, NULL),
                 ECTF_BADID);
  ctf_id_t* many = scratch_alloc((CTF_MAX_VLEN + 1) * sizeof *many);
  assert_refused(dict,
                 ctf_add_function(dict, ROOT, &(ctf_funcinfo_t){0, CTF_MAX_VLEN + 1, 0}, many),
                 EOVERFLOW);
}

TEST(a_bad_argument_leaves_no_type_behind) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t arguments[] = {add_int(dict, "int", 32), NO_SUCH_ID};
  assert_refused(dict, ctf_add_function(dict, ROOT, &(ctf_funcinfo_t){1, 2, 0}, arguments),
                 ECTF_BADID);
  assert_id(add_pointer(dict, 1), 2);
}

TEST(a_last_argument_of_zero_means_varargs) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t arguments[] = {add_int(dict, "int", 32), 0};
  ctf_funcinfo_t flagged = {1, 1, CTF_FUNC_VARARG};
  assert_name(dict, ctf_add_function(dict, ROOT, &flagged, arguments), "int (*) (int, ...)");
  ctf_id_t type = ctf_add_function(dict, ROOT, &(ctf_funcinfo_t){1, 2, 0}, arguments);
  ctf_funcinfo_t info;
  assert_ok(dict, ctf_func_type_info(dict, type, &info));
  ck_assert_uint_eq(info.ctc_argc, 1);
  ck_assert_uint_eq(info.ctc_flags, CTF_FUNC_VARARG);
}

TEST(a_slice_checks_its_encoding_and_base) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t number = add_int(dict, "int", 32);
  ctf_id_t pointer = add_pointer(dict, number);
  ctf_id_t through_typedef = add_slice(dict, add_typedef(dict, "t", number), 3);
  assert_refused(dict, ctf_add_slice(dict, ROOT, NO_SUCH_ID, NULL), EINVAL);
  assert_refused(dict, ctf_add_slice(dict, ROOT, NO_SUCH_ID, BITS(256)), ECTF_SLICEOVERFLOW);
  assert_refused(dict, ctf_add_slice(dict, ROOT, number, &(ctf_encoding_t){0, 256, 1}),
                 ECTF_SLICEOVERFLOW);
  assert_refused(dict, ctf_add_slice(dict, ROOT, pointer, BITS(3)), ECTF_NOTINTFP);
  ck_assert_int_eq(ctf_type_kind(dict, through_typedef), CTF_K_TYPEDEF);
  add_slice(dict, ctf_add_const(dict, ROOT, number), 3);
  add_slice(dict, add_slice(dict, add_slice(dict, number, 3), 2), 1);
}

TEST(a_slice_has_its_own_size_and_the_format_of_its_base) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t slice = ctf_add_slice(dict, ROOT, add_int(dict, "char", 8), &(ctf_encoding_t){6, 2, 17});
  ck_assert_int_eq(ctf_type_size(dict, slice), 4);
  assert_text(describe_encoding(dict, slice), "1/2/17");
}

TEST(a_forward_needs_a_tag_and_reuses_a_root_type) {
  ctf_dict_t* dict = new_dict();
  assert_refused(dict, ctf_add_forward(dict, ROOT, NULL, CTF_K_INTEGER), ECTF_NOTSUE);
  assert_refused(dict, ctf_add_forward(dict, ROOT, NULL, CTF_K_STRUCT), ECTF_NONAME);
  assert_refused(dict, ctf_add_forward(dict, ROOT, "", CTF_K_STRUCT), ECTF_NONAME);
  ctf_id_t forward = add_forward(dict, "s", CTF_K_STRUCT);
  ctf_id_t defined = ctf_add_union(dict, ROOT, "s");
  assert_id(ctf_add_forward(dict, NONROOT, "s", CTF_K_STRUCT), forward);
  assert_id(add_forward(dict, "s", CTF_K_UNION), defined);
  assert_text(list_types(dict, true), "1 2");
}

TEST(only_a_named_root_unknown_is_reused) {
  ctf_dict_t* dict = new_dict();
  assert_id(ctf_add_unknown(dict, ROOT, "u"), 1);
  assert_id(ctf_add_unknown(dict, ROOT, "u"), 1);
  assert_id(ctf_add_unknown(dict, NONROOT, "u"), 2);
  assert_id(ctf_add_unknown(dict, ROOT, NULL), 3);
  assert_id(ctf_add_unknown(dict, ROOT, NULL), 4);
  add_int(dict, "int", 32);
  assert_refused(dict, ctf_add_unknown(dict, ROOT, "int"), ECTF_CONFLICT);
  assert_text(list_diagnostics(dict), "warning: ctf_add_unknown: cannot add unknown type named "
                                      "int: type of this name already defined\n");
}

TEST(tagged_types_start_at_their_given_size) {
  ctf_dict_t* dict = new_dict();
  ck_assert_int_eq(ctf_type_size(dict, ctf_add_struct(dict, ROOT, "a")), 0);
  ck_assert_int_eq(ctf_type_size(dict, ctf_add_union(dict, ROOT, "a")), 0);
  ck_assert_int_eq(ctf_type_size(dict, ctf_add_enum(dict, ROOT, "a")), 4);
  ck_assert_int_eq(ctf_type_size(dict, ctf_add_struct_sized(dict, ROOT, "b", 12)), 12);
  ck_assert_int_eq(ctf_type_size(dict, ctf_add_union_sized(dict, ROOT, "b", 7)), 7);
}

TEST(an_encoded_enum_is_a_new_slice_of_one_enum) {
  ctf_dict_t* dict = new_dict();
  assert_id(ctf_add_enum_encoded(dict, ROOT, "e", BITS(2)), 2);
  assert_id(ctf_add_enum_encoded(dict, ROOT, "e", BITS(3)), 3);
  assert_id(ctf_type_reference(dict, 3), 1);
  assert_id(ctf_add_enum_encoded(dict, NONROOT, "f", BITS(3)), 5);
  assert_text(list_types(dict, true), "1 2 3 {4} {5}");
  assert_refused(dict, ctf_add_enum_encoded(dict, ROOT, "g", BITS(256)), ECTF_SLICEOVERFLOW);
}

TEST(an_encoded_enum_promotes_a_forward) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t forward = add_forward(dict, "e", CTF_K_ENUM);
  assert_refused(dict, ctf_add_enum_encoded(dict, ROOT, "e", BITS(256)), ECTF_SLICEOVERFLOW);
  assert_id(ctf_type_reference(dict, ctf_add_enum_encoded(dict, ROOT, "e", BITS(2))), forward);
  ck_assert_int_eq(ctf_type_kind(dict, forward), CTF_K_ENUM);
}

static const struct {
  int kind;
  const char* name;
  ctf_id_t (*define)(ctf_dict_t*, uint32_t, const char*);
} tags[] = {{CTF_K_STRUCT, "struct x", ctf_add_struct},
            {CTF_K_UNION, "union x", ctf_add_union},
            {CTF_K_ENUM, "enum x", ctf_add_enum}};

TEST_EACH(only_a_root_definition_promotes_a_forward, COUNT_OF(tags)) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t forward = add_forward(dict, "x", tags[row].kind);
  ctf_id_t alias = add_typedef(dict, "t", forward);
  assert_id(tags[row].define(dict, NONROOT, "x"), 3);
  assert_found(dict, tags[row].name, forward);
  ck_assert_int_eq(ctf_type_kind(dict, forward), CTF_K_FORWARD);
  assert_id(tags[row].define(dict, ROOT, "x"), forward);
  ck_assert_int_eq(ctf_type_kind(dict, ctf_type_resolve(dict, alias)), tags[row].kind);
  ck_assert_int_eq(ctf_type_kind(reopened(dict), forward), tags[row].kind);
}

TEST_EACH(a_non_root_forward_is_neither_reused_nor_promoted, COUNT_OF(tags)) {
  ctf_dict_t* dict = new_dict();
  assert_id(ctf_add_forward(dict, NONROOT, "x", tags[row].kind), 1);
  assert_id(ctf_add_forward(dict, NONROOT, "x", tags[row].kind), 2);
  assert_id(tags[row].define(dict, ROOT, "x"), 3);
}

TEST(names_stay_valid_as_the_dict_grows_and_is_written) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t number = add_int(dict, "int", 32);
  const char* early = ctf_type_name_raw(dict, number);
  const char* constant = ctf_enum_name(dict, add_enum(dict, "e", "ONE", 1), 1);
  written(dict);
  const char* late = ctf_type_name_raw(dict, number);
  for (int i = 0; i < 5000; i++)
    add_typedef(dict, scratch_format("alias_%d", i), number);
  written(dict);
  written(dict);
  assert_text(early, "int");
  assert_text(late, "int");
  assert_text(constant, "ONE");
}
