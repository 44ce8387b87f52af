/* Building a child, and changing its parent through it. */
#include "building.h"

enum { INT = 1, STRUCT, ENUM, ARRAY };

static ctf_dict_t* new_parent(void) {
  ctf_dict_t* parent = new_dict();
  add_int(parent, "int", 32);
  add_struct(parent, "s", TYPES(INT));
  add_enum(parent, "e", "A", 1);
  add_array(parent, INT, 2);
  return parent;
}

TEST_EACH(a_child_builds_on_a_created_or_opened_parent, 2) {
  ctf_dict_t* child = new_child(row == 0 ? new_parent() : reopened(new_parent()));
  assert_text(ctf_parent_name(child), "PARENT");
  assert_id(add_pointer(child, STRUCT), CHILD_ID(1));
  assert_found(child, "struct s *", CHILD_ID(1));
  assert_fails(child, ctf_type_pointer(child, STRUCT), ECTF_NOTYPE);
  ctf_id_t type = ctf_add_struct(child, ROOT, "bits");
  assert_ok(child, ctf_add_member_encoded(child, type, "m", INT, 0, *BITS(3)));
  assert_name(reopened(child), CHILD_ID(1), "struct s *");
}

TEST(a_parent_name_alone_makes_no_child) {
  ctf_dict_t* dict = new_dict();
  assert_ok(dict, ctf_parent_name_set(dict, ".ctf"));
  assert_text(ctf_parent_name(dict), ".ctf");
  assert_id(add_int(dict, "int", 32), 1);
  assert_text(ctf_parent_name(reopened(dict)), NULL);
}

TEST(a_parent_name_set_after_a_write_is_written) {
  ctf_dict_t* child = new_child(new_parent());
  assert_text(ctf_parent_name(open_bytes(written(child), NULL)), "PARENT");
  assert_ok(child, ctf_parent_name_set(child, ".ctf"));
  assert_text(ctf_parent_name(open_bytes(written(child), NULL)), ".ctf");
}

TEST(a_dict_with_types_cannot_become_a_child) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t own = add_int(dict, "char", 8);
  assert_refused(dict, ctf_import(dict, new_parent()), EINVAL);
  ck_assert_ptr_null(ctf_parent_dict(dict));
  assert_name(dict, own, "char");
}

TEST(data_models_must_agree) {
  ctf_dict_t* dict = new_dict();
  assert_fails(dict, ctf_setmodel(dict, 0), EINVAL);
  assert_fails(dict, ctf_setmodel(dict, 3), EINVAL);
  assert_ok(dict, ctf_setmodel(dict, CTF_MODEL_ILP32));
  assert_refused(dict, ctf_import(dict, new_parent()), ECTF_DMODEL);
  ck_assert_int_eq(ctf_type_size(dict, add_pointer(dict, 0)), 4);
}

TEST(a_child_hides_names_and_never_promotes_in_the_parent) {
  ctf_dict_t* parent = new_parent();
  ctf_id_t forward = add_forward(parent, "f", CTF_K_STRUCT);
  ctf_dict_t* child = new_child(parent);
  assert_id(ctf_add_struct(child, ROOT, "f"), CHILD_ID(1));
  ck_assert_int_eq(ctf_type_kind(parent, forward), CTF_K_FORWARD);
  assert_id(add_forward(child, "s", CTF_K_STRUCT), CHILD_ID(2));
  assert_found(child, "struct s", CHILD_ID(2));
  assert_found(parent, "struct s", STRUCT);
}

TEST(a_child_reuses_variable_and_symbol_names) {
  ctf_dict_t* parent = new_parent();
  assert_ok(parent, ctf_add_variable(parent, "v", INT));
  assert_ok(parent, ctf_add_objt_sym(parent, "v", INT));
  ctf_dict_t* child = new_child(parent);
  assert_ok(child, ctf_add_variable(child, "v", STRUCT));
  assert_ok(child, ctf_add_objt_sym(child, "v", ENUM));
  assert_id(ctf_lookup_variable(child, "v"), STRUCT);
  assert_id(ctf_lookup_by_symbol_name(child, "v"), ENUM);
}

TEST(types_of_the_parent_are_changed_through_the_child) {
  ctf_dict_t* parent = new_parent();
  ctf_dict_t* child = new_child(parent);
  assert_ok(child, ctf_add_member(child, STRUCT, "b", INT));
  assert_ok(child, ctf_add_enumerator(child, ENUM, "B", 2));
  assert_ok(child, ctf_set_array(child, ARRAY, &(ctf_arinfo_t){INT, INT, 9}));
  ctf_dict_t* back = reopened(parent);
  assert_text(list_members(back, STRUCT, 0), "a:1@0 b:1@32");
  assert_text(list_enumerators(back, ENUM), "A=1 B=2");
  assert_name(back, ARRAY, "int [9]");
}

static void assert_parent_changes_fail(ctf_dict_t* child, int code) {
  assert_refused(child, ctf_add_member(child, STRUCT, "b", INT), code);
  assert_refused(child, ctf_add_enumerator(child, ENUM, "B", 2), code);
  assert_refused(child, ctf_set_array(child, ARRAY, &(ctf_arinfo_t){INT, INT, 9}), code);
}

TEST(loaded_types_of_the_parent_are_read_only) {
  assert_parent_changes_fail(new_child(reopened(new_parent())), ECTF_RDONLY);
}

TEST(a_detached_parent_cannot_be_changed) {
  ctf_dict_t* child = new_child(new_parent());
  assert_ok(child, ctf_import(child, NULL));
  assert_parent_changes_fail(child, ECTF_NOPARENT);
}

TEST(a_parent_never_refers_to_its_child) {
  ctf_dict_t* parent = new_parent();
  ctf_dict_t* child = new_child(parent);
  ctf_id_t own = add_int(child, "char", 8);
  byte_span before = written(parent);
  assert_refused(child, ctf_add_member(child, STRUCT, "b", own), ECTF_BADID);
  assert_refused(child, ctf_set_array(child, ARRAY, &(ctf_arinfo_t){own, INT, 1}), ECTF_BADID);
  assert_refused(child, ctf_set_array(child, ARRAY, &(ctf_arinfo_t){INT, own, 1}), ECTF_BADID);
  assert_refused(child, ctf_add_member_encoded(child, STRUCT, "b", own, 32, *BITS(3)), ECTF_BADID);
  assert_same_bytes(written(parent), before);
}

TEST(errors_about_the_parent_are_set_on_the_child) {
  ctf_dict_t* child = new_child(new_parent());
  ctf_funcinfo_t function;
  ctf_arinfo_t array;
  assert_fails(child, ctf_func_type_info(child, INT, &function), ECTF_NOTFUNC);
  assert_fails(child, ctf_lookup_variable(child, "absent"), ECTF_NOTYPEDAT);
  assert_fails(child, ctf_array_info(child, INT, &array), ECTF_NOTARRAY);
  assert_fails(child, ctf_add_member(child, STRUCT, "b", NO_SUCH_ID), ECTF_BADID);
  assert_fails(child, ctf_add_member(child, STRUCT, "a", INT), ECTF_DUPLICATE);
}
