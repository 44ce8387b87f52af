/* CU mappings, and the names of a link's archive members. */
#include "linking.h"

static ctf_dict_t* three_rivals(void) {
  return output_for(
      UNITS(unit_with_struct("a.c", 4), unit_with_struct("b.c", 8), unit_with_struct("c.c", 12)));
}

static void map(ctf_dict_t* output, const char* source, const char* target) {
  assert_ok(output, ctf_link_add_cu_mapping(output, source, target));
}

TEST(the_last_mapping_of_an_input_names_its_child) {
  ctf_dict_t* output = three_rivals();
  map(output, "0.o", "early");
  map(output, "0.o", "late");
  map(output, "b.c", "not an input name");
  assert_ok(output, ctf_link(output, 0));
  assert_text(describe_link(output), ".ctf: int; b.c: struct s; c.c: struct s; late: struct s");
  assert_text(ctf_cuname(link_member(output, "late")), "late");
  assert_size(link_member(output, "late"), "struct s", 4);
  assert_fails(output, ctf_link_add_cu_mapping(output, "1.o", "m"), ECTF_LINKADDEDLATE);
}

TEST(unused_targets_become_empty_children_on_request) {
  ctf_dict_t* output = three_rivals();
  map(output, "0.o", "m");
  map(output, "absent.o", "n");
  assert_ok(output, ctf_link(output, CTF_LINK_EMPTY_CU_MAPPINGS));
  assert_text(describe_link(output), ".ctf: int; b.c: struct s; c.c: struct s; m: struct s; n:");
}

TEST(rivals_mapped_together_share_a_child_where_the_later_is_hidden) {
  ctf_dict_t* output = three_rivals();
  map(output, "0.o", "m");
  map(output, "2.o", "m");
  assert_ok(output, ctf_link(output, 0));
  assert_text(describe_link(output), ".ctf: int; b.c: struct s; m: struct s, {struct s}");
  assert_size(link_member(output, "m"), "struct s", 4);
  ck_assert_int_eq(ctf_type_size(link_member(output, "m"), CHILD_ID(2)), 12);
}

TEST(a_member_never_takes_the_rival_definition_from_an_input_mapped_with_its_own) {
  raw_dict* b = unit_with_struct("b.c", 8);
  raw_struct(b, "outer", 8, MEMBERS({"in", 2, 0}));
  ctf_dict_t* output = output_for(UNITS(unit_with_struct("a.c", 4), b, new_unit("c.c")));
  map(output, "0.o", "m");
  map(output, "1.o", "m");
  assert_ok(output, ctf_link(output, CTF_LINK_SHARE_DUPLICATED));
  ctf_dict_t* child = link_member(output, "m");
  ctf_membinfo_t member;
  assert_ok(child,
            ctf_member_info(child, ctf_lookup_by_name(child, "struct outer"), "in", &member));
  /* GNU gives a forward. */
  ck_assert_int_eq(ctf_type_size(child, member.ctm_type), in_gnu_mode() ? -1 : 8);
}

TEST(inputs_mapped_together_keep_their_symbols_and_the_place_of_the_first) {
  ctf_dict_t* output = new_dict();
  for (unsigned i = 0; i < 3; i++) {
    raw_dict* unit = new_unit("t.c");
    raw_object_symbol(unit, scratch_format("v%u", i), raw_array(unit, INT, i + 1));
    add_input(output, raw_finish(unit), scratch_format("%u.o", i));
  }
  map(output, "2.o", "m");
  map(output, "0.o", "m");
  assert_ok(output, ctf_link(output, KEEP_SYMBOLS));
  assert_text(describe_link(output), ".ctf: int, int [1], int [3], int [2]");
  ctf_dict_t* parent = link_member(output, NULL);
  assert_id(ctf_lookup_by_symbol_name(parent, "v0"), 2);
  assert_id(ctf_lookup_by_symbol_name(parent, "v2"), 3);
}

TEST(a_renamed_input_is_linked_last_as_in_gnu) {
  raw_dict* a = new_unit("a.c");
  raw_double(a);
  ctf_dict_t* output = output_for(UNITS(a, unit_with_struct("b.c", 4)));
  map(output, "0.o", "m");
  assert_ok(output, ctf_link(output, 0));
  assert_text(describe_link(output), ".ctf: int, struct s, double");
}

static char* prefix_all_but_c(ctf_dict_t* dict, const char* name, void* output) {
  ck_assert_ptr_eq(dict, output);
  return strcmp(name, "c.c") == 0 ? NULL : strdup(scratch_format("_%s", name));
}

TEST(the_name_changer_is_offered_every_member) {
  ctf_dict_t* output = three_rivals();
  ctf_link_set_memb_name_changer(output, prefix_all_but_c, output);
  assert_ok(output, ctf_link(output, 0));
  assert_text(describe_link(output), "_.ctf: int; _a.c: struct s; _b.c: struct s; c.c: struct s");
  ctf_dict_t* child = link_member(output, "_b.c");
  assert_text(ctf_parent_name(child), "_.ctf");
  assert_size(child, "int", 4);
}

static char* count_call(ctf_dict_t* dict, const char* name, void* calls) {
  (void)dict;
  (void)name;
  ++*(int*)calls;
  return NULL;
}

TEST(the_name_changer_is_not_called_for_a_bare_dict) {
  int calls = 0;
  ctf_dict_t* output = linked(0, UNITS(new_unit("a.c")));
  ctf_link_set_memb_name_changer(output, count_call, &calls);
  link_bytes(output, NEVER_COMPRESS);
  ck_assert_int_eq(calls, 0);
}
