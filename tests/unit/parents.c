/* Importing parents, and children that lack one. */
#include <ctf-ext.h>

#include "building.h"

static raw_dict* raw_parent(const char* type_name) {
  raw_dict* raw = raw_new();
  raw_int(raw, type_name, 4);
  return raw;
}

static raw_dict* raw_child(void) {
  raw_dict* raw = raw_new_child();
  raw->cu_name = raw_name(raw, "unit.c");
  ctf_id_t record = raw_struct(raw, "own", 4, MEMBERS({"a", 1, 0}));
  raw_pointer(raw, 1);
  raw_variable(raw, "variable", record);
  raw_object_symbol(raw, "symbol", record);
  return raw;
}

TEST(header_names_are_reported) {
  ctf_dict_t* child = open_raw(raw_child());
  ctf_dict_t* parent = open_raw(raw_parent("int"));
  assert_text(ctf_parent_name(child), ".ctf");
  assert_text(ctf_cuname(child), "unit.c");
  assert_text(ctf_parent_name(parent), NULL);
  assert_text(ctf_cuname(parent), NULL);
}

TEST(an_orphan_answers_about_its_own_types) {
  ctf_dict_t* dict = open_raw(raw_child());
  assert_id(ctf_lookup_by_name(dict, "struct own"), CHILD_ID(1));
  assert_text(list_members(dict, CHILD_ID(1), 0), "a:1@0");
  assert_id(ctf_lookup_variable(dict, "variable"), CHILD_ID(1));
  assert_id(ctf_lookup_by_symbol_name(dict, "symbol"), CHILD_ID(1));
  assert_fails(dict, ctf_lookup_by_name(dict, "int"), ECTF_NOTYPE);
}

TEST(an_orphan_says_when_it_needs_its_parent) {
  ctf_dict_t* dict = open_raw(raw_child());
  ctf_next_t* next = NULL;
  const char* name = NULL;
  assert_fails(dict, ctf_type_kind(dict, 1), ECTF_NOPARENT);
  assert_fails(dict, ctf_type_kind(dict, 0), ECTF_NOPARENT);
  assert_fails(dict, ctf_type_size(dict, 1), ECTF_NOPARENT);
  assert_null(dict, ctf_type_aname(dict, CHILD_ID(2)), ECTF_NOPARENT);
  assert_fails(dict, ctf_variable_next(dict, &next, &name), ECTF_NOPARENT);
}

TEST(importing_replaces_the_earlier_parent) {
  ctf_dict_t* dict = open_child(raw_child(), raw_parent("int"));
  assert_name(dict, CHILD_ID(2), "int *");
  assert_id(ctf_lookup_by_name(dict, "int *"), CHILD_ID(2));
  ctf_dict_t* second = open_raw(raw_parent("word"));
  ck_assert_int_eq(ctf_import(dict, second), 0);
  ck_assert_ptr_eq(ctf_parent_dict(dict), second);
  assert_name(dict, CHILD_ID(2), "word *");
  assert_id(ctf_lookup_by_name(dict, "word *"), CHILD_ID(2));
  assert_fails(dict, ctf_lookup_by_name(dict, "int"), ECTF_NOTYPE);
}

TEST(importing_null_leaves_an_orphan) {
  ctf_dict_t* dict = open_child(raw_child(), raw_parent("int"));
  ck_assert_int_eq(ctf_import(dict, NULL), 0);
  ck_assert_ptr_null(ctf_parent_dict(dict));
  assert_fails(dict, ctf_type_kind(dict, 1), ECTF_NOPARENT);
}

TEST(a_refused_import_changes_nothing) {
  ctf_dict_t* dict = open_child(raw_child(), raw_parent("int"));
  ctf_dict_t* other = open_raw(raw_parent("word"));
  ck_assert_int_eq(ctf_setmodel(other, CTF_MODEL_ILP32 + CTF_MODEL_LP64 - CTF_MODEL_NATIVE), 0);
  assert_fails(dict, ctf_import(dict, dict), EINVAL);
  assert_fails(dict, ctf_import(dict, other), ECTF_DMODEL);
  assert_name(dict, 1, "int");
}

TEST(importing_supplies_a_missing_parent_name) {
  assert_text(ctf_parent_name(open_child(raw_new(), raw_parent("int"))), "PARENT");
}

TEST(a_child_is_refused_as_a_parent) {
  ctf_dict_t* dict = open_raw(raw_child());
  assert_fails(dict, ctf_import(dict, open_raw(raw_child())), EINVAL);
  assert_contains(list_diagnostics(dict), "the parent is itself a child");
}

/* Version 1 has IDs of 16 bits, and a child's start at 0x8001. */
TEST_EACH(a_parent_must_fit_below_the_childs_ids, 2) {
  raw_dict* large = raw_new();
  for (int i = 1; i < 0x7fff + row; i++)
    raw_int(large, NULL, 4);
  raw_int(large, "last", 4);
  raw_dict* narrow = raw_new_as((raw_format){.version = 1});
  raw_set_parent(narrow, ".ctf");
  raw_int(narrow, "own", 4);
  ctf_dict_t* dict = open_raw(narrow);
  if (row == 0) {
    assert_ok(dict, ctf_import(dict, open_raw(large)));
    assert_found(dict, "last", 0x7fff);
  } else {
    assert_fails(dict, ctf_import(dict, open_raw(large)), EINVAL);
    assert_contains(list_diagnostics(dict), "32768 types, and the child's IDs leave room for only");
  }
}

/* Sun's version 2, with that many `void *` types and the signatures of that many functions. */
static byte_span sun_dict(unsigned types, unsigned functions, bool is_child) {
  raw_buffer file = {.big_endian = HOST_IS_BIG_ENDIAN};
  raw_put(&file, 2, 0xcff1);
  raw_put_bytes(&file, "\2", 2);
  const unsigned header[] = {0, is_child, 0, 0, 0, 4 * functions, (4 * functions) + (8 * types), 3};
  for (size_t i = 0; i < COUNT_OF(header); i++)
    raw_put(&file, 4, header[i]);
  for (unsigned i = 0; i < functions + types; i++) {
    if (i >= functions)
      raw_put(&file, 4, 0);
    raw_put(&file, 2, (i < functions ? CTF_K_FUNCTION : CTF_K_POINTER) << 11);
    raw_put(&file, 2, 0);
  }
  raw_put_bytes(&file, "\0p", 3);
  return scratch_copy(file.data, file.size, 0);
}

/* Each signature takes an ID after the stored types, so a kernel's can pass the last. */
TEST(a_signature_beyond_the_parents_ids_is_refused_through_the_child) {
  raw_symtab* symtab = raw_symtab_new();
  raw_symbol(symtab, "within", STT_FUNC);
  raw_symbol(symtab, "between", STT_FUNC);
  raw_symbol(symtab, "beyond", STT_FUNC);
  ctf_dict_t* parent = open_bytes(sun_dict(0x7ffe, 3, false), symtab);
  ctf_dict_t* child = open_bytes(sun_dict(1, 0, true), raw_symtab_new());
  assert_ok(child, ctf_import(child, parent));
  ck_assert_int_eq(ctf_type_kind(child, ctf_lookup_by_symbol_name(child, "within")),
                   CTF_K_FUNCTION);
  ck_assert_int_eq(ctf_type_kind(parent, ctf_lookup_by_symbol_name(parent, "beyond")),
                   CTF_K_FUNCTION);
  assert_fails(child, ctf_lookup_by_symbol_name(child, "beyond"), ECTF_NOTYPEDAT);
  assert_contains(list_diagnostics(child), "0x8001 lies among the child's IDs");
}

TEST(no_child_is_written_of_a_parent_that_its_format_cannot_hold) {
  raw_dict* large = raw_new();
  for (int i = 0; i < 0x8000; i++)
    raw_int(large, scratch_format("t%d", i), 4);
  ctf_dict_t* dict = open_raw(raw_parent("t0"));
  const ctf_ext_write_options_t options = {.size = sizeof options,
                                           .format = CTF_EXT_FORMAT_SUN_V2,
                                           .parent = open_raw(large),
                                           .parent_name = "large"};
  assert_null(dict, ctf_ext_write(dict, &options, NULL), ECTF_FULL);
  assert_contains(list_diagnostics(dict), "limit of 32767 types");
}

TEST(failures_on_parent_types_are_reported_on_the_child) {
  ctf_dict_t* dict = open_child(raw_child(), raw_parent("int"));
  ctf_funcinfo_t function;
  ctf_arinfo_t array;
  ctf_membinfo_t member;
  assert_fails(dict, ctf_func_type_info(dict, 1, &function), ECTF_NOTFUNC);
  assert_fails(dict, ctf_lookup_variable(dict, "absent"), ECTF_NOTYPEDAT);
  assert_fails(dict, ctf_array_info(dict, 1, &array), ECTF_NOTARRAY);
  assert_fails(dict, ctf_member_info(dict, 1, "a", &member), ECTF_NOTSOU);
  assert_null(dict, ctf_enum_name(dict, 1, 0), ECTF_NOTENUM);
  assert_fails(dict, ctf_type_kind(dict, 2), ECTF_BADID);
  assert_fails(dict, ctf_type_kind(dict, CHILD_ID(3)), ECTF_BADID);
}

TEST(parent_and_child_tests_look_only_at_the_id) {
  ctf_dict_t* dict = open_raw(raw_parent("int"));
  ck_assert(ctf_type_isparent(dict, 0x7fffffff));
  ck_assert(!ctf_type_ischild(dict, 0x7fffffff));
  ck_assert(ctf_type_ischild(dict, CHILD_ID(0)));
  ck_assert(!ctf_type_isparent(dict, CHILD_ID(0)));
}

TEST(a_parent_type_is_the_same_seen_from_the_child) {
  ctf_dict_t* dict = open_child(raw_child(), raw_parent("int"));
  ck_assert_int_eq(ctf_type_cmp(dict, 1, ctf_parent_dict(dict), 1), 0);
  ck_assert_int_eq(ctf_type_compat(dict, 1, ctf_parent_dict(dict), 1), 1);
}
