/* Writing a dict as the child of a given parent. Each test runs in every format. */
#include "converting.h"

static ctf_dict_t* child_of(ctf_dict_t* parent, ctf_dict_t* dict, int format) {
  ctf_dict_t* child = converted(dict, OPTIONS(.format = format, .parent = parent));
  assert_ok(child, ctf_import(child, converted(parent, OPTIONS(.format = format))));
  return child;
}

static bool is_own(ctf_dict_t* child, const char* name) {
  return ctf_type_ischild(child, named(child, name));
}

/* "struct s" of that many ints, or a forward for 0, and a "struct user" that points to it. */
static ctf_dict_t* with_struct(size_t members) {
  ctf_dict_t* dict = new_dict();
  const ctf_id_t ints[] = {add_int(dict, "int", 32), INT};
  ctf_id_t type =
      members ? add_struct(dict, "s", ints, members) : add_forward(dict, "s", CTF_K_STRUCT);
  ctf_id_t pointer = add_pointer(dict, type);
  add_struct(dict, "user", TYPES(pointer));
  add_typedef(dict, "handle", pointer);
  return dict;
}

static long size_behind(ctf_dict_t* dict, ctf_id_t pointer) {
  return ctf_type_size(dict, ctf_type_reference(dict, ctf_type_resolve(dict, pointer)));
}

TEST_EACH(only_what_the_parent_lacks_is_written, FORMAT_COUNT) {
  ctf_dict_t* dict = with_struct(1);
  add_typedef(dict, "extra", named(dict, "struct s"));
  ctf_dict_t* child = child_of(with_struct(1), dict, row);
  assert_text(list_types(child, true), row == SUN_V2 ? "8001" : "80000001");
  assert_id(ctf_type_reference(child, named(child, "extra")), 2);
}

TEST_EACH(a_different_struct_of_the_same_name_stays_with_its_users, FORMAT_COUNT) {
  ctf_dict_t* child = child_of(with_struct(1), with_struct(2), row);
  ck_assert(is_own(child, "struct s") && !is_own(child, "int"));
  assert_size(child, "struct s", 8);
  ck_assert_int_eq(size_behind(child, named(child, "handle")), 8);
  ck_assert_int_eq(size_behind(child, member_type(child, named(child, "struct user"), "a")), 8);
}

TEST_EACH(a_forward_gives_way_to_the_parents_definition, FORMAT_COUNT) {
  ctf_dict_t* child = child_of(with_struct(1), with_struct(0), row);
  assert_text(list_types(child, true), "");
  assert_size(child, "struct s", 4);
}

TEST_EACH(a_definition_survives_the_parents_forward, FORMAT_COUNT) {
  ctf_dict_t* child = child_of(with_struct(0), with_struct(2), row);
  assert_size(child, "struct s", 8);
  ck_assert_int_eq(size_behind(child, named(child, "handle")), 8);
}

TEST_EACH(a_name_that_the_parent_gives_to_another_type_keeps_its_meaning, FORMAT_COUNT) {
  raw_dict *parent = raw_new(), *dict = raw_new();
  raw_struct(parent, "s", 4, MEMBERS({"a", raw_int(parent, "int", 4), 0}));
  raw_struct(hidden(parent), "s", 8, MEMBERS({"a", INT, 0}));
  raw_struct(dict, "s", 8, MEMBERS({"a", raw_int(dict, "int", 4), 0}));
  assert_size(child_of(open_raw(parent), open_raw(dict), row), "struct s", 8);
}

TEST_EACH(a_hidden_type_left_in_the_child_does_not_take_a_name, FORMAT_COUNT) {
  raw_dict *parent = raw_new(), *dict = raw_new();
  raw_struct(parent, "s", 4, MEMBERS({"a", raw_int(parent, "int", 4), 0}));
  raw_struct(dict, "s", 4, MEMBERS({"a", raw_int(dict, "int", 4), 0}));
  raw_struct(hidden(dict), "s", 8, MEMBERS({"a", INT, 0}));
  raw_slice(dict, INT, 4, 0, 3);
  ctf_dict_t* child = child_of(open_raw(parent), open_raw(dict), row);
  assert_size(child, "struct s", 4);
  assert_text(describe_encoding(child, named(child, "int")), "1/0/32");
}

/* The real ctfmerge made both files: one holds the other's 50 types, and the plugin's 10. */
TEST_EACH(a_sun_parent_takes_its_own_types, FORMAT_COUNT) {
  ctf_dict_t* whole = fixture("freebsd2-twolabels.so");
  ctf_dict_t* child = child_of(whole, whole, row);
  ck_assert(!is_own(child, "struct plugin"));
  assert_text(ctf_ext_parent_label(child), "core-2");

  child = child_of(fixture("freebsd3-core.so"), whole, row);
  ck_assert(is_own(child, "struct plugin") && !is_own(child, "struct node"));
  assert_text(ctf_ext_parent_label(child), "core-1");
  for (ctf_id_t type = 1; type <= 60; type++) {
    const char* name = scratch_string(ctf_type_aname(whole, type));
    /* Only bit-fields bear these names, and those give way to the parent's. */
    if (strcmp(name, "unsigned int") == 0 || strcmp(name, "_Bool") == 0)
      continue;
    if (*ctf_type_name_raw(whole, type) && ctf_lookup_by_name(whole, name) == type)
      ck_assert_int_eq(ctf_type_size(child, named(child, name)), ctf_type_size(whole, type));
  }
  ctf_id_t plugin = named(child, "struct plugin");
  assert_text(describe_layout(child, plugin), "0 320 384 896 960 / 128");
  assert_id(member_type(child, plugin, "link"), 12);
}

TEST_EACH(symbols_and_the_parents_name_are_written, FORMAT_COUNT) {
  ctf_dict_t *dict = with_struct(2), *parent = with_struct(1);
  assert_ok(dict, ctf_add_objt_sym(dict, "shared", INT));
  assert_ok(dict, ctf_add_func_sym(dict, "get", add_function(dict, named(dict, "handle"))));
  raw_symtab* table = raw_symtab_new();
  raw_symbol(table, "get", STT_FUNC);
  raw_symbol(table, "shared", STT_OBJECT);
  ctf_dict_t* child =
      open_bytes(bytes_as(dict, OPTIONS(.format = row, .parent = parent, .parent_name = "genunix",
                                        .parent_label = "release", .symbols = &table->symbols,
                                        .strings = &table->strings)),
                 table);
  assert_text(ctf_parent_name(child), "genunix");
  assert_text(ctf_ext_parent_label(child), "release");
  assert_ok(child, ctf_import(child, converted(parent, OPTIONS(.format = row))));
  assert_symbol(child, "get", "handle (*) ()");
  assert_symbol(child, "shared", "int");
}

TEST(a_child_is_neither_uniquified_nor_a_parent) {
  ctf_dict_t *dict = with_struct(1), *child = new_child(with_struct(1));
  assert_unwritable(dict, OPTIONS(.parent = child), EINVAL);
  assert_unwritable(child, OPTIONS(.parent = dict), EINVAL);
}
