/* Adding enumerators, variables and symbols, and clashes among their names. */
#include "building.h"

static void be_strict(ctf_dict_t* dict) {
  assert_ok(dict, ctf_dict_set_flag(dict, CTF_STRICT_NO_DUP_ENUMERATORS, 1));
}

TEST(an_enumerator_needs_a_name_and_an_enum) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t number = add_int(dict, "int", 32);
  assert_refused(dict, ctf_add_enumerator(dict, NO_SUCH_ID, NULL, 1), EINVAL);
  assert_refused(dict, ctf_add_enumerator(dict, NO_SUCH_ID, "A", 1), ECTF_BADID);
  assert_refused(dict, ctf_add_enumerator(dict, number, "A", 1), ECTF_NOTENUM);
  assert_text(list_enumerators(dict, add_enum(dict, "e", "", -1)), "=-1");
}

TEST(enumerators_are_added_and_read_through_slices) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t gear = add_enum(dict, "gear", "REVERSE", 3);
  ctf_id_t field = add_slice(dict, add_typedef(dict, "gear_t", gear), 2);
  int value = 0;
  assert_ok(dict, ctf_enum_value(dict, field, "REVERSE", &value));
  ck_assert_int_eq(value, 3);
  assert_text(ctf_enum_name(dict, field, 3), "REVERSE");
  ctf_id_t lamp = ctf_add_enum_encoded(dict, ROOT, "lamp", BITS(2));
  assert_ok(dict, ctf_add_enumerator(dict, lamp, "LIT", 1));
  assert_text(list_enumerators(dict, lamp), "LIT=1");
  assert_text(list_enumerators(dict, ctf_lookup_by_name(dict, "enum lamp")), "LIT=1");
}

TEST(only_a_root_enum_publishes_its_enumerators) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t type = add_enum(dict, "e", "A", 7);
  assert_ok(dict, ctf_add_enumerator(dict, ctf_add_enum(dict, NONROOT, "f"), "B", 1));
  int64_t value = 0;
  assert_found(dict, "A", type);
  assert_id(ctf_lookup_enumerator(dict, "A", &value), type);
  ck_assert_int_eq(value, 7);
  assert_fails(dict, ctf_lookup_enumerator(dict, "B", &value), ECTF_NOENUMNAM);
}

TEST(repeated_enumerators_are_accepted_by_default) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t first = add_enum(dict, "e", "A", 1);
  assert_ok(dict, ctf_add_enumerator(dict, first, "A", 2));
  ctf_id_t second = add_enum(dict, "f", "A", 3);
  assert_text(list_enumerators(dict, first), "A=1 A=2");
  int64_t value = 0;
  assert_fails(dict, ctf_lookup_enumerator(dict, "A", &value), ECTF_DUPLICATE);
  ctf_dict_t* back = reopened(dict);
  assert_fails(back, ctf_lookup_enumerator(back, "A", &value), ECTF_DUPLICATE);
  ctf_next_t* next = NULL;
  assert_id(ctf_lookup_enumerator_next(dict, "A", &next, &value), first);
  ck_assert_int_eq(value, 1);
  assert_id(ctf_lookup_enumerator_next(dict, "A", &next, &value), second);
  assert_fails(dict, ctf_lookup_enumerator_next(dict, "A", &next, &value), ECTF_NEXT_END);
}

TEST(strict_mode_refuses_a_name_in_use) {
  ctf_dict_t* dict = new_dict();
  be_strict(dict);
  add_typedef(dict, "t", add_int(dict, "int", 32));
  add_enum(dict, "e", "A", 1);
  ctf_id_t type = add_enum(dict, "f", "B", 1);
  static const char* const taken[] = {"A", "B", "t", "int"};
  for (size_t i = 0; i < COUNT_OF(taken); i++)
    assert_refused(dict, ctf_add_enumerator(dict, type, taken[i], 2), ECTF_DUPLICATE);
  ctf_id_t quiet = ctf_add_enum(dict, NONROOT, "g");
  assert_ok(dict, ctf_add_enumerator(dict, quiet, "A", 1));
  assert_refused(dict, ctf_add_enumerator(dict, quiet, "A", 2), ECTF_DUPLICATE);
}

TEST(strict_mode_allows_tags_names_of_the_parent_and_new_types) {
  ctf_dict_t* parent = new_dict();
  add_enum(parent, "e", "A", 1);
  ctf_dict_t* child = new_child(parent);
  be_strict(child);
  ctf_id_t type = add_enum(child, "f", "A", 2);
  assert_ok(child, ctf_add_enumerator(child, type, "f", 3));
  assert_id(add_typedef(child, "A", type), CHILD_ID(2));
}

TEST(the_strict_flag_starts_off_and_is_neither_written_nor_inherited) {
  const uint64_t strict = CTF_STRICT_NO_DUP_ENUMERATORS;
  ctf_dict_t* dict = new_dict();
  ck_assert_int_eq(ctf_dict_get_flag(dict, strict), 0);
  assert_fails(dict, ctf_dict_get_flag(dict, 2), ECTF_BADFLAG);
  assert_fails(dict, ctf_dict_set_flag(dict, 0, 1), ECTF_BADFLAG);
  assert_fails(dict, ctf_dict_set_flag(dict, strict, 2), ECTF_BADFLAG);
  be_strict(dict);
  ck_assert_int_eq(ctf_dict_get_flag(dict, strict), 1);
  ck_assert_int_eq(ctf_dict_get_flag(reopened(dict), strict), 0);
  ck_assert_int_eq(ctf_dict_get_flag(new_child(dict), strict), 0);
  assert_ok(dict, ctf_dict_set_flag(dict, strict, 0));
  ck_assert_int_eq(ctf_dict_get_flag(dict, strict), 0);
}

TEST_EACH(a_type_keeps_a_name_that_an_enumerator_shares, 2) {
  ctf_dict_t* dict = new_dict();
  if (row == 0)
    add_enum(dict, "e", "x", 1);
  ctf_id_t alias = add_typedef(dict, "x", add_int(dict, "int", 32));
  if (row == 1)
    add_enum(dict, "e", "x", 1);
  int64_t value = 0;
  assert_found(dict, "x", alias);
  assert_fails(dict, ctf_lookup_enumerator(dict, "x", &value), ECTF_DUPLICATE);
}

TEST(a_variable_needs_a_new_name_and_a_known_type) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t number = add_int(dict, "int", 32);
  ctf_id_t unknown = ctf_add_unknown(dict, ROOT, "u");
  ctf_id_t nothing = add_typedef(dict, "t", 0);
  assert_ok(dict, ctf_add_variable(dict, "v", number));
  assert_refused(dict, ctf_add_variable(dict, "v", NO_SUCH_ID), ECTF_DUPLICATE);
  assert_refused(dict, ctf_add_variable(dict, "w", NO_SUCH_ID), ECTF_BADID);
  assert_refused(dict, ctf_add_variable(dict, "w", 0), ECTF_BADID);
  assert_refused(dict, ctf_add_variable(dict, "w", unknown), ECTF_NONREPRESENTABLE);
  assert_refused(dict, ctf_add_variable(dict, "w", nothing), ECTF_NONREPRESENTABLE);
  assert_ok(dict, ctf_add_variable(dict, "", number));
  assert_id(ctf_lookup_variable(dict, "v"), number);
}

TEST(variables_keep_their_order_and_are_written_sorted) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t number = add_int(dict, "int", 32);
  assert_ok(dict, ctf_add_variable(dict, "z", number));
  assert_ok(dict, ctf_add_variable(dict, "a", number));
  assert_text(list_variables(reopened(dict)), "a:1 z:1");
  assert_text(list_variables(dict), "z:1 a:1");
}

TEST(a_symbol_needs_a_new_name_and_a_fitting_type) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t function = add_function(dict, add_int(dict, "int", 32));
  ctf_id_t alias = add_typedef(dict, "t", function);
  assert_ok(dict, ctf_add_objt_sym(dict, "data", function));
  assert_ok(dict, ctf_add_func_sym(dict, "code", function));
  assert_refused(dict, ctf_add_objt_sym(dict, "data", NO_SUCH_ID), ECTF_DUPLICATE);
  assert_refused(dict, ctf_add_objt_sym(dict, "x", NO_SUCH_ID), ECTF_BADID);
  assert_refused(dict, ctf_add_objt_sym(dict, "x", 0), ECTF_BADID);
  assert_refused(dict, ctf_add_func_sym(dict, "code", NO_SUCH_ID), ECTF_DUPLICATE);
  assert_refused(dict, ctf_add_func_sym(dict, "x", NO_SUCH_ID), ECTF_BADID);
  assert_refused(dict, ctf_add_func_sym(dict, "x", alias), ECTF_NOTFUNC);
}

TEST(a_symbol_is_either_data_or_a_function) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t function = add_function(dict, add_int(dict, "int", 32));
  assert_ok(dict, ctf_add_objt_sym(dict, "data", 1));
  assert_ok(dict, ctf_add_func_sym(dict, "code", function));
  assert_refused(dict, ctf_add_func_sym(dict, "data", function), ECTF_DUPLICATE);
  assert_refused(dict, ctf_add_objt_sym(dict, "code", 1), ECTF_DUPLICATE);
}

TEST(added_symbols_are_found_by_name_and_written_in_a_sorted_index) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t function = add_function(dict, add_int(dict, "int", 32));
  assert_ok(dict, ctf_add_objt_sym(dict, "z", 1));
  assert_ok(dict, ctf_add_objt_sym(dict, "a", 1));
  assert_ok(dict, ctf_add_func_sym(dict, "f", function));
  assert_id(ctf_lookup_by_symbol_name(dict, "z"), 1);
  assert_id(ctf_lookup_by_symbol_name(dict, "f"), function);
  assert_fails(dict, ctf_lookup_by_symbol_name(dict, "absent"), ECTF_NOTYPEDAT);
  assert_fails(dict, ctf_lookup_by_symbol(dict, 1), ECTF_NOSYMTAB);
  assert_text(list_symbols(reopened(dict), false), "a:1 z:1");
  assert_text(list_symbols(reopened(dict), true), "f:2");
  ck_assert_uint_eq(header_of(written(dict)).cth_flags & CTF_F_IDXSORTED, 0);
}
