/* The protocol shared by the _next functions, and their callback forms. */
#include "testing.h"

enum { INT = 1, HIDDEN, STRUCT, ENUM };

static raw_dict* raw_sample(void) {
  raw_dict* raw = raw_new();
  raw_int(raw, "int", 4);
  raw_int(hidden(raw), "short", 2);
  raw_struct(raw, "s", 8, MEMBERS({"a", INT, 0}, {"b", HIDDEN, 32}));
  raw_enum(raw, "e", 4, ENUMERATORS({"Z", 3}, {"A", -1}));
  raw_variable(raw, "one", STRUCT);
  raw_variable(raw, "two", INT);
  raw_object_symbol(raw, "one", STRUCT);
  return raw;
}

TEST(types_come_in_id_order) {
  ctf_dict_t* dict = open_raw(raw_sample());
  assert_text(list_types(dict, false), "1 3 4");
  assert_text(list_types(dict, true), "1 {2} 3 4");
}

TEST(an_empty_dict_ends_at_once) {
  ctf_dict_t* dict = open_raw(raw_new());
  assert_text(list_types(dict, true), "");
  assert_text(list_variables(dict), "");
  assert_text(list_symbols(dict, false), "");
  assert_text(list_symbols(dict, true), "");
}

TEST(no_iterator_enters_the_parent) {
  raw_dict* child = raw_new_child();
  raw_variable(child, "own", raw_pointer(child, INT));
  ctf_dict_t* dict = open_child(child, raw_sample());
  assert_text(list_types(dict, true), "80000001");
  assert_text(list_variables(dict), "own:80000001");
  assert_text(list_symbols(dict, false), "");
}

TEST(a_created_iterator_belongs_to_no_function) {
  ctf_dict_t* dict = open_raw(raw_sample());
  ctf_next_t* next = ctf_next_create();
  ck_assert_ptr_nonnull(next);
  assert_fails(dict, ctf_type_next(dict, &next, NULL, 0), ECTF_NEXT_WRONGFUN);
  ctf_next_destroy(next);
  ctf_next_destroy(NULL);
}

TEST(misuse_leaves_an_iterator_alive) {
  ctf_dict_t* dict = open_raw(raw_sample());
  ctf_dict_t* other = open_raw(raw_sample());
  ctf_next_t* next = NULL;
  const char* name = NULL;
  assert_id(ctf_type_next(dict, &next, NULL, 0), INT);
  assert_fails(dict, ctf_variable_next(dict, &next, &name), ECTF_NEXT_WRONGFUN);
  assert_fails(dict, ctf_symbol_next(dict, &next, &name, 0), ECTF_NEXT_WRONGFUN);
  assert_fails(dict, ctf_member_next(dict, STRUCT, &next, &name, NULL, 0), ECTF_NEXT_WRONGFUN);
  assert_null(dict, ctf_enum_next(dict, ENUM, &next, NULL), ECTF_NEXT_WRONGFUN);
  assert_fails(other, ctf_type_next(other, &next, NULL, 0), ECTF_NEXT_WRONGFP);
  assert_id(ctf_type_next(dict, &next, NULL, 0), STRUCT);
  ctf_next_destroy(next);
}

TEST(a_bad_first_call_makes_no_iterator) {
  ctf_dict_t* dict = open_raw(raw_sample());
  ctf_next_t* next = NULL;
  assert_fails(dict, ctf_member_next(dict, ENUM, &next, NULL, NULL, 0), ECTF_NOTSOU);
  ck_assert_ptr_null(next);
  assert_null(dict, ctf_enum_next(dict, STRUCT, &next, NULL), ECTF_NOTENUM);
  ck_assert_ptr_null(next);
}

TEST(the_type_is_read_only_on_the_first_call) {
  ctf_dict_t* dict = open_raw(raw_sample());
  ctf_next_t* next = NULL;
  ck_assert_int_eq(ctf_member_next(dict, STRUCT, &next, NULL, NULL, 0), 0);
  ck_assert_int_eq(ctf_member_next(dict, INT, &next, NULL, NULL, 0), 32);
  ctf_next_destroy(next);
}

TEST(a_copy_resumes_from_the_same_place) {
  ctf_dict_t* dict = open_raw(raw_sample());
  ctf_next_t* next = NULL;
  assert_id(ctf_type_next(dict, &next, NULL, 1), INT);
  ctf_next_t* copy = ctf_next_copy(next);
  assert_id(ctf_type_next(dict, &next, NULL, 1), HIDDEN);
  ctf_next_destroy(next);
  assert_id(ctf_type_next(dict, &copy, NULL, 1), HIDDEN);
  ctf_next_destroy(copy);
}

TEST(variable_and_symbol_names_are_optional) {
  ctf_dict_t* dict = open_raw(raw_sample());
  ctf_next_t* variables = NULL;
  ctf_next_t* symbols = NULL;
  assert_id(ctf_variable_next(dict, &variables, NULL), STRUCT);
  assert_id(ctf_symbol_next(dict, &symbols, NULL, 0), STRUCT);
  ctf_next_destroy(variables);
  ctf_next_destroy(symbols);
}

typedef struct {
  raw_buffer listing;
  int result;
} collector;

static int collect(collector* into, const char* item) {
  listing_add(&into->listing, item);
  return into->result;
}

static int on_type(ctf_id_t type, void* into) { return collect(into, scratch_format("%lx", type)); }

static int on_any_type(ctf_id_t type, int root, void* into) {
  return collect(into, scratch_format("%lx/%d", type, root));
}

static int on_member(const char* name, ctf_id_t type, unsigned long offset, void* into) {
  return collect(into, scratch_format("%s:%lx@%lu", name, type, offset));
}

static int on_enumerator(const char* name, int value, void* into) {
  return collect(into, scratch_format("%s=%d", name, value));
}

static int on_variable(const char* name, ctf_id_t type, void* into) {
  return collect(into, scratch_format("%s:%lx", name, type));
}

static const char* run_callbacks(int result) {
  ctf_dict_t* dict = open_raw(raw_sample());
  collector into = {.result = result};
  ck_assert_int_eq(ctf_type_iter(dict, on_type, &into), result);
  ck_assert_int_eq(ctf_type_iter_all(dict, on_any_type, &into), result);
  ck_assert_int_eq(ctf_member_iter(dict, STRUCT, on_member, &into), result);
  ck_assert_int_eq(ctf_enum_iter(dict, ENUM, on_enumerator, &into), result);
  ck_assert_int_eq(ctf_variable_iter(dict, on_variable, &into), result);
  return listing_text(&into.listing);
}

TEST(callbacks_see_every_item) {
  assert_text(run_callbacks(0), "1 3 4 1/1 2/0 3/1 4/1 a:1@0 b:2@32 Z=3 A=-1 one:3 two:1");
}

TEST(a_nonzero_callback_result_stops_and_is_returned) {
  assert_text(run_callbacks(7), "1 1/1 a:1@0 Z=3 one:3");
}

TEST(callback_forms_report_a_wrong_kind) {
  ctf_dict_t* dict = open_raw(raw_sample());
  collector into = {.result = 0};
  assert_fails(dict, ctf_member_iter(dict, INT, on_member, &into), ECTF_NOTSOU);
  assert_fails(dict, ctf_enum_iter(dict, INT, on_enumerator, &into), ECTF_NOTENUM);
}
