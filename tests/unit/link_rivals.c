/* What the default link does with types that cite rival definitions. */
#include "linking.h"

/* struct s has `size` bytes, or is only declared if that is 0. It is type 2, a pointer to it is 3,
   and struct holder { struct s *p; } is 4. A variable of the unit's name has that type. */
static raw_dict* unit_with_holder(const char* name, unsigned size) {
  raw_dict* unit = size != 0 ? unit_with_struct(name, size) : new_unit(name);
  if (size == 0)
    raw_forward(unit, "s", CTF_K_STRUCT);
  raw_variable(unit, name, raw_struct(unit, "holder", 8, MEMBERS({"p", raw_pointer(unit, 2), 0})));
  return unit;
}

static ssize_t size_behind(ctf_dict_t* dict, ctf_id_t holder) {
  ctf_membinfo_t member;
  assert_ok(dict, ctf_member_info(dict, holder, "p", &member));
  return ctf_type_size(dict, ctf_type_reference(dict, member.ctm_type));
}

TEST_EACH(a_holder_of_rivals_stays_in_the_parent_and_each_variable_keeps_its_own, 2) {
  ctf_dict_t* output = linked(0, UNITS(unit_with_holder("a", 4), unit_with_holder("b", 8),
                                       unit_with_holder("c", row ? 0 : 4)));
  ctf_dict_t* parent = link_member(output, NULL);
  ck_assert_int_eq(size_behind(parent, ctf_lookup_variable(parent, "a")), 4);
  ck_assert_int_eq(size_behind(parent, ctf_lookup_variable(parent, "b")), 8);
  /* The name leads to neither rival. */
  const ctf_id_t named = ctf_lookup_by_name(parent, "struct holder");
  assert_fails(parent, size_behind(parent, named), ECTF_INCOMPLETE);
  assert_id(ctf_lookup_variable(parent, "c"), row ? named : ctf_lookup_variable(parent, "a"));
  assert_text(list_types(link_member(output, "b"), true), "80000001");
}

TEST(a_holder_that_sees_only_one_rival_points_to_it) {
  ctf_dict_t* parent =
      link_member(linked(0, UNITS(unit_with_holder("a", 0), unit_with_struct("b", 8),
                                  unit_with_holder("c", 4))),
                  NULL);
  const ctf_id_t named = ctf_lookup_by_name(parent, "struct holder");
  ck_assert_int_eq(size_behind(parent, named), 4);
  assert_id(ctf_lookup_variable(parent, "a"), named);
  assert_id(ctf_lookup_variable(parent, "c"), named);
}

TEST(holding_different_rivals_by_value_is_a_real_difference) {
  raw_dict* units[] = {unit_with_struct("a", 4), unit_with_struct("b", 8)};
  for (size_t i = 0; i < COUNT_OF(units); i++)
    raw_struct(units[i], "outer", 8, MEMBERS({"in", raw_const(units[i], 2), 0}));
  assert_text(describe_link(linked(0, UNITS(units[0], units[1]))),
              ".ctf: int; a: struct s, const struct s, struct outer; "
              "b: struct s, const struct s, struct outer");
}

TEST(a_struct_that_uses_a_losing_typedef_stays_in_the_parent) {
  raw_dict* a = new_unit("a");
  const ctf_id_t winner = raw_typedef(a, "t", INT);
  raw_const(a, winner);
  raw_volatile(a, winner);
  raw_dict* b = new_unit("b");
  raw_struct(b, "user", 8, MEMBERS({"x", raw_typedef(b, "t", raw_double(b)), 0}));
  assert_text(describe_link(linked(0, UNITS(a, b))),
              ".ctf: int, t, const t, volatile t, double, struct user, {t}; b: t");
}

TEST(a_forward_of_an_enum_does_not_part_its_users) {
  raw_dict* a = new_unit("a");
  raw_typedef(a, "t", raw_pointer(a, raw_forward(a, "e", CTF_K_ENUM)));
  raw_dict* b = new_unit("b");
  raw_typedef(b, "t", raw_pointer(b, raw_enum(b, "e", 4, ENUMERATORS({"A", 1}))));
  assert_text(describe_link(linked(0, UNITS(a, b))), ".ctf: int, enum e, enum e *, t");
}

TEST(a_symbol_that_is_a_variable_keeps_its_type_in_its_child) {
  raw_dict* a = new_unit("a");
  raw_function_symbol(a, "f", raw_function(a, INT, NULL, 0));
  raw_dict* b = new_unit("b");
  raw_function_symbol(b, "f", raw_function(b, raw_double(b), NULL, 0));
  ctf_dict_t* child = link_member(linked(0, UNITS(a, b)), "b");
  assert_name(child, ctf_lookup_variable(child, "f"), "double (*) ()");
}

TEST(linking_a_link_again_changes_no_type) {
  ctf_dict_t* first = linked(0, UNITS(unit_with_holder("a", 4), unit_with_holder("b", 8)));
  ctf_dict_t* second = new_dict();
  add_input(second, link_bytes(first, NEVER_COMPRESS), "first");
  assert_ok(second, ctf_link(second, 0));
  assert_text(describe_link(second), describe_link(first));
}

TEST(pointers_to_a_tag_with_rivals_are_found_by_name) {
  raw_dict* a = unit_with_struct("a", 4);
  raw_pointer(a, raw_pointer(a, 2));
  ctf_dict_t* parent = link_member(linked(0, UNITS(a, unit_with_struct("b", 8))), NULL);
  const ctf_id_t pointer = ctf_type_reference(parent, ctf_lookup_by_name(parent, "struct s **"));
  assert_found(parent, "struct s *", pointer);
  ck_assert_int_eq(ctf_type_kind(parent, ctf_type_reference(parent, pointer)), CTF_K_FORWARD);
}

/* A link in which t has `size` bytes, except in the child "loser", whose struct cites it often.
   The child `name` has only a struct s, and so knows t from the parent. */
static byte_span link_with_typedef(const char* name, unsigned size) {
  raw_dict* winner = unit_with_struct(name, 4);
  const ctf_id_t type = raw_typedef(winner, "t", raw_int(winner, name, size));
  raw_pointer(winner, type);
  raw_const(winner, type);
  raw_dict* loser = unit_with_struct("loser", 8);
  const ctf_id_t other = raw_typedef(loser, "t", INT);
  raw_struct(loser, "user", 8, MEMBERS({"x", other, 0}, {"y", other, 32}));
  return link_bytes(linked(0, UNITS(winner, loser)), NEVER_COMPRESS);
}

TEST_EACH(linking_links_again_leaves_each_child_its_typedef, 2) {
  ctf_dict_t* output = new_dict();
  add_input(output, link_with_typedef("one", 1), "one.o");
  if (row)
    add_input(output, link_with_typedef("two", 2), "two.o");
  assert_ok(output, ctf_link(output, 0));
  assert_size(link_member(output, NULL), "t", 1);
  assert_size(link_member(output, "one"), "t", 1);
  assert_size(link_member(output, "loser"), "t", 4);
  if (row)
    assert_size(link_member(output, "two"), "t", 2);
}

TEST(a_child_whose_typedef_now_wins_does_not_inherit_the_loser) {
  raw_dict* units[] = {new_unit("first"), new_unit("second"), new_unit("dissenter")};
  for (size_t i = 0; i < COUNT_OF(units); i++)
    raw_typedef(units[i], "t", i == 2 ? raw_int(units[i], "one", 1) : INT);
  ctf_dict_t* output = new_dict();
  add_input(output, link_with_typedef("one", 1), "one.o");
  add_input(output, link_bytes(linked(0, UNITS(units[0], units[1], units[2])), SIZE_MAX), "two.o");
  raw_dict* voter = new_unit("voter");
  const ctf_id_t type = raw_typedef(voter, "t", raw_int(voter, "one", 1));
  for (unsigned count = 1; count < 9; count++)
    raw_array(voter, type, count);
  add_input(output, raw_finish(voter), "voter.o");
  assert_ok(output, ctf_link(output, 0));
  assert_size(link_member(output, NULL), "t", 1);
  ck_assert_ptr_null(strstr(describe_link(output), "dissenter"));
}
