/* Arrays of arrays, stored either way round. */
#include <ctf-ext.h>

#include "linking.h"

enum { ROW = 2, PLANE, CUBE, TWO_ROWS };

/* A remark states the order. With it inside out, the types are int[2], int[2][3], int[2][3][4] and
   two of a typedef of int[3]; otherwise the second and third are int[3][2] and int[4][3][2]. */
static raw_dict* arrays_nested(const char* order) {
  raw_dict* raw = raw_new();
  raw_name(raw, scratch_format("libctf: arrays nest %s first", order));
  raw_int(raw, "int", 4);
  raw_array(raw, raw_array(raw, raw_array(raw, INT, 2), 3), 4);
  raw_array(raw, TWO_ROWS + 1, 2);
  raw_typedef(raw, "row", TWO_ROWS + 2);
  raw_array(raw, INT, 3);
  raw_variable(raw, order[0] == 'i' ? "cube" : "block", CUBE);
  return raw;
}

static ctf_dict_t* inside_out(void) { return open_raw(arrays_nested("innermost")); }
static ctf_dict_t* outermost_first(void) { return open_raw(arrays_nested("outermost")); }

static const char* stored_bounds(ctf_dict_t* dict, ctf_id_t type) {
  const char* text = "";
  for (ctf_arinfo_t array; ctf_array_info(dict, type, &array) == 0; type = array.ctr_contents)
    text = scratch_format("%s[%u]", text, array.ctr_nelems);
  return text;
}

static const char* true_bounds(ctf_dict_t* dict, ctf_id_t type) {
  ctf_arinfo_t bounds[4];
  const int count = ctf_ext_array_bounds(dict, type, bounds, COUNT_OF(bounds));
  const char* text = "";
  for (int at = 0; at < count; at++)
    text = scratch_format("%s[%u]", text, bounds[at].ctr_nelems);
  return text;
}

TEST(the_bounds_from_the_compiler_are_those_of_the_source) {
  ctf_dict_t* dict = open_member(keep_archive(ctf_open(INPUT_DIR "/packet.o", NULL, NULL)), NULL);
  const ctf_id_t grid = ctf_lookup_by_symbol_name(dict, "grid");
  assert_text(true_bounds(dict, grid), "[2][7]");
  assert_text(stored_bounds(keep_dict(ctf_ext_renest_arrays(dict)), grid), "[2][7]");
  size_t size = 0;
  unsigned char* bytes = ctf_ext_write(dict, NULL, &size);
  ctf_dict_t* raw = open_bytes(scratch_copy(bytes, size, 0), NULL);
  free(bytes);
  assert_text(stored_bounds(raw, grid), "[2][7]");
}

TEST(array_info_reports_what_is_stored) {
  ctf_dict_t* dict = inside_out();
  ck_assert_int_eq(ctf_ext_array_order(dict), CTF_EXT_ARRAYS_INSIDE_OUT);
  assert_text(stored_bounds(dict, CUBE), "[4][3][2]");
  assert_text(true_bounds(dict, CUBE), "[2][3][4]");
  assert_text(true_bounds(dict, TWO_ROWS), "[2]");
  assert_text(true_bounds(outermost_first(), CUBE), "[4][3][2]");
}

TEST(only_adjacent_bounds_print_in_reverse) {
  raw_dict* raw = arrays_nested("innermost");
  const ctf_id_t pointers = raw_array(raw, raw_pointer(raw, PLANE), 5);
  assert_name(open_raw(raw), pointers, "int (*)[5][2][3]");
}

TEST(bounds_are_counted_whatever_the_room) {
  ctf_dict_t* dict = inside_out();
  ctf_arinfo_t bounds[2] = {0};
  ck_assert_int_eq(ctf_ext_array_bounds(dict, CUBE, NULL, 0), 3);
  ck_assert_int_eq(ctf_ext_array_bounds(dict, CUBE, bounds, 1), 3);
  assert_id(bounds[0].ctr_contents, INT);
  ck_assert_uint_eq(bounds[1].ctr_nelems, 0);
  assert_fails(dict, ctf_ext_array_bounds(dict, CUBE, NULL, 1), EINVAL);
  assert_fails(dict, ctf_ext_array_bounds(dict, INT, bounds, 2), ECTF_NOTARRAY);
}

TEST(a_raw_dict_that_a_compiler_may_have_written_has_no_known_order) {
  ck_assert_int_eq(ctf_ext_array_order(open_raw(new_unit("a.c"))), CTF_EXT_ARRAYS_UNKNOWN);
  ck_assert_int_eq(ctf_ext_array_order(new_dict()), CTF_EXT_ARRAYS_OUTERMOST_FIRST);
}

TEST(renesting_keeps_the_meaning_of_every_id) {
  ctf_dict_t* copy = keep_dict(ctf_ext_renest_arrays(inside_out()));
  ck_assert_int_eq(ctf_ext_array_order(copy), CTF_EXT_ARRAYS_OUTERMOST_FIRST);
  assert_text(stored_bounds(copy, ROW), "[2]");
  assert_text(stored_bounds(copy, PLANE), "[2][3]");
  assert_text(stored_bounds(copy, ctf_lookup_variable(copy, "cube")), "[2][3][4]");
  ck_assert_ptr_eq(keep_dict(ctf_ext_renest_arrays(copy)), copy);
}

TEST(an_array_that_is_its_own_element_is_refused) {
  raw_dict* raw = arrays_nested("innermost");
  const ctf_id_t loop = raw_array(raw, raw->next_id, 2);
  ctf_dict_t* dict = open_raw(raw);
  assert_fails(dict, ctf_ext_array_bounds(dict, loop, NULL, 0), ECTF_CORRUPT);
  assert_null(dict, ctf_ext_renest_arrays(dict), ECTF_CORRUPT);
  ck_assert(!ctf_type_compat(dict, loop, dict, CUBE));
}

TEST(a_childs_array_of_its_parents_rows_needs_the_parent) {
  raw_dict* raw = raw_new();
  raw_name(raw, "libctf: arrays nest innermost first");
  raw_set_parent(raw, ".ctf");
  const ctf_id_t array = raw_array(raw, PLANE, 5);
  ctf_dict_t* child = open_raw(raw);
  assert_fails(child, ctf_ext_array_bounds(child, array, NULL, 0), ECTF_NOPARENT);
  assert_null(child, ctf_ext_renest_arrays(child), ECTF_NOPARENT);
  assert_ok(child, ctf_import(child, inside_out()));
  assert_text(true_bounds(keep_dict(ctf_ext_renest_arrays(child)), array), "[2][3][5]");
}

TEST(a_copy_has_the_bounds_of_its_source) {
  ctf_dict_t* plain = new_dict();
  assert_text(stored_bounds(plain, ctf_add_type(plain, inside_out(), CUBE)), "[2][3][4]");
  ctf_dict_t* turned = inside_out();
  assert_text(true_bounds(turned, ctf_add_type(turned, outermost_first(), CUBE)), "[4][3][2]");
  assert_text(true_bounds(turned, ctf_add_type(turned, inside_out(), CUBE)), "[2][3][4]");
}

TEST(a_copy_with_too_many_bounds_to_turn_is_refused) {
  raw_dict* raw = arrays_nested("innermost");
  ctf_id_t array = INT;
  for (int count = 1; count <= 257; count++)
    array = raw_array(raw, array, count);
  ctf_dict_t* dict = new_dict();
  ck_assert(ctf_add_type(dict, open_raw(raw), array) == CTF_ERR);
  assert_contains(list_diagnostics(dict), "256");
}

TEST(arrays_are_compatible_if_their_true_bounds_are) {
  ctf_dict_t* turned = inside_out();
  ctf_dict_t* plain = outermost_first();
  ck_assert(!ctf_type_compat(turned, PLANE, plain, PLANE));
  ck_assert(ctf_type_compat(turned, PLANE, plain, TWO_ROWS));
  ck_assert(ctf_type_compat(turned, TWO_ROWS, turned, PLANE));
  ck_assert(ctf_type_compat(turned, CUBE, inside_out(), CUBE));
}

TEST(a_child_finds_arrays_in_a_parent_that_nests_them_otherwise) {
  ctf_dict_t* parent = inside_out();
  ctf_setmodel(parent, CTF_MODEL_LP64);
  ctf_dict_t* child = new_child(parent);
  assert_found(child, "int [2][3][4]", CUBE);
  assert_not_found(child, "int [4][3][2]");
  const ctf_id_t own = add_array(child, ROW, 3);
  assert_found(child, "int [3][2]", own);
  assert_found(child, "int [2][3]", PLANE);
}

TEST(a_link_keeps_the_nesting_that_its_inputs_share) {
  for (int renests = 0; renests < 2; renests++) {
    ctf_dict_t* dict = link_member(
        linked(renests * CTF_EXT_LINK_RENEST_ARRAYS, UNITS(arrays_nested("innermost"))), NULL);
    const ctf_id_t cube = ctf_lookup_variable(dict, "cube");
    assert_text(stored_bounds(dict, cube), renests ? "[2][3][4]" : "[4][3][2]");
    assert_text(true_bounds(dict, cube), "[2][3][4]");
  }
}

TEST(a_link_of_both_kinds_nests_outermost_first) {
  raw_dict* plain = arrays_nested("outermost");
  raw_variable(plain, "plane", PLANE);
  ctf_dict_t* dict = link_member(linked(0, UNITS(arrays_nested("innermost"), plain)), NULL);
  assert_text(stored_bounds(dict, ctf_lookup_variable(dict, "cube")), "[2][3][4]");
  assert_text(stored_bounds(dict, ctf_lookup_variable(dict, "plane")), "[3][2]");
}
