/* Which types a link merges, where it puts the others, and what it keeps of each. */
#include "linking.h"

TEST(equal_types_are_written_once_in_a_bare_dict) {
  ctf_dict_t* output = linked(0, UNITS(unit_with_struct("a.c", 4), unit_with_struct("b.c", 4)));
  assert_text(describe_link(output), ".ctf: int, struct s");
  ck_assert_uint_eq(header_of(link_bytes(output, NEVER_COMPRESS)).cth_magic, CTF_MAGIC);
  assert_text(ctf_cuname(output), NULL);
}

TEST(a_sole_input_lends_its_cu_name) {
  assert_text(ctf_cuname(link_member(linked(0, UNITS(new_unit("a.c"))), NULL)), "a.c");
}

TEST_EACH(rival_definitions_go_to_children_and_leave_a_forward, 2) {
  raw_dict* a = unit_with_struct("a.c", 4);
  raw_pointer(a, 2);
  ctf_dict_t* output = linked(row ? CTF_LINK_NONDEDUP : 0, UNITS(a, unit_with_struct("b.c", 8)));
  assert_text(describe_link(output),
              in_gnu_mode() ? ".ctf: int, struct s?, struct s *; a.c: struct s; b.c: struct s"
                            : ".ctf: int, struct s?, struct s *, struct s *, {struct s}; a.c: "
                              "struct s; b.c: struct s");
  ctf_dict_t* child = link_member(output, "b.c");
  assert_size(child, "struct s", 8);
  assert_text(ctf_cuname(child), "b.c");
  assert_text(ctf_parent_name(child), ".ctf");
  assert_size(link_member(output, "a.c"), "struct s", 4);
}

TEST(a_rival_held_by_value_is_a_hidden_copy_and_for_gnu_a_forward) {
  raw_dict* a = unit_with_struct("a.c", 4);
  raw_struct(a, "outer", 8, MEMBERS({"in", 2, 0}, {"after", INT, 32}));
  ctf_dict_t* output = linked(0, UNITS(a, unit_with_struct("b.c", 8)));
  assert_text(describe_link(output),
              in_gnu_mode()
                  ? ".ctf: int, struct outer, struct s?; a.c: struct s; b.c: struct s"
                  : ".ctf: int, struct outer, struct s?, {struct s}; a.c: struct s; b.c: struct s");
  assert_text(list_members(output, 2, 0),
              in_gnu_mode() ? "in:3@0 after:1@32" : "in:4@0 after:1@32");
}

TEST(a_forward_merges_with_the_only_definition) {
  raw_dict* a = new_unit("a.c");
  raw_pointer(a, raw_forward(a, "s", CTF_K_STRUCT));
  assert_text(describe_link(linked(0, UNITS(a, unit_with_struct("b.c", 4)))),
              ".ctf: int, struct s, struct s *");
}

TEST(the_most_cited_typedef_stays_and_the_loser_takes_its_users_along) {
  raw_dict* a = new_unit("a.c");
  raw_pointer(a, raw_typedef(a, "t", INT));
  raw_dict* b = new_unit("b.c");
  ctf_id_t winner = raw_typedef(b, "t", raw_double(b));
  raw_const(b, winner);
  raw_volatile(b, winner);
  assert_text(describe_link(linked(0, UNITS(a, b))),
              ".ctf: int, double, t, const t, volatile t; a.c: t, t *");
}

TEST(enumerators_compete_with_typedefs) {
  raw_dict* a = new_unit("a.c");
  raw_typedef(a, "A", INT);
  raw_dict* b = new_unit("b.c");
  raw_enum(b, "e", 4, ENUMERATORS({"A", 1}));
  assert_text(describe_link(linked(0, UNITS(a, b))), ".ctf: int, A; b.c: enum e");
}

TEST(sharing_only_duplicates_sends_single_uses_to_children) {
  raw_dict* a = unit_with_struct("a.c", 4);
  raw_double(a);
  raw_dict* b = new_unit("b.c");
  raw_forward(b, "s", CTF_K_STRUCT);
  assert_text(describe_link(linked(CTF_LINK_SHARE_DUPLICATED, UNITS(a, b))),
              ".ctf: int, struct s; a.c: double");
}

TEST(children_of_one_cu_name_get_suffixes) {
  ctf_dict_t* output = linked(0, UNITS(unit_with_struct("t.c", 4), unit_with_struct("t.c", 8),
                                       unit_with_struct("t.c", 12), unit_with_struct(NULL, 16)));
  assert_text(describe_link(output),
              ".ctf: int; t.c: struct s; t.c#0: struct s; t.c#1: struct s; unnamed-CU: struct s");
  assert_size(link_member(output, "t.c#1"), "struct s", 12);
  assert_text(ctf_cuname(link_member(output, "t.c#1")), "t.c");
}

TEST(a_type_is_hidden_only_if_every_input_hides_it) {
  raw_dict* a = new_unit("a.c");
  raw_typedef(hidden(a), "both", INT);
  raw_typedef(hidden(a), "one", INT);
  raw_dict* b = new_unit("b.c");
  raw_typedef(hidden(b), "both", INT);
  raw_typedef(b, "one", INT);
  assert_text(describe_link(linked(0, UNITS(a, b))), ".ctf: int, {both}, one");
}

enum { DIFFERENCES = 27 };

/* One field depends on `d`, which is 0 or 1. Types 1 and 2 are integers. */
static ctf_id_t add_variant(raw_dict* unit, int difference, unsigned d) {
  const char* name = d ? "ab" : "aa";
  switch (difference) {
  case 0:
    return raw_int(unit, name, 4);
  case 1:
    return raw_scalar(unit, CTF_K_INTEGER, "n", 4, (ctf_encoding_t){d, 0, 32});
  case 2:
    return raw_scalar(unit, CTF_K_INTEGER, "n", 4, (ctf_encoding_t){0, d, 30});
  case 3:
    return raw_scalar(unit, CTF_K_INTEGER, "n", 4, (ctf_encoding_t){0, 0, 30 + d});
  case 4:
    return raw_scalar(unit, CTF_K_INTEGER + d, "n", 4, (ctf_encoding_t){1, 0, 32});
  case 5:
    return raw_pointer(unit, d);
  case 6:
    return d ? raw_const(unit, INT) : raw_volatile(unit, INT);
  case 7:
    return raw_typedef(unit, "t", INT + d);
  case 8:
    return raw_array(unit, INT, 2 + d);
  case 9:
    return raw_array(unit, INT + d, 2);
  case 10:
    return raw_sized_array(unit, 0, (ctf_arinfo_t){INT, INT + d, 2});
  case 11:
    return raw_function(unit, INT + d, NULL, 0);
  case 12:
    return raw_function(unit, INT, ARGUMENTS(INT + d, 2 - d));
  case 13:
    return raw_function(unit, INT, (ctf_id_t[]){INT, 0}, 1 + d);
  case 14:
    return raw_slice(unit, INT, 1, d, 3);
  case 15:
    return raw_slice(unit, INT, 1, 0, 3 + d);
  case 16:
    return raw_slice(unit, INT + d, 1, 0, 3);
  case 17:
    return raw_enum(unit, "e", 4, ENUMERATORS({"A", (int32_t)d}));
  case 18:
    return raw_enum(unit, "e", 4, ENUMERATORS({name, 0}));
  case 19:
    return raw_enum(unit, "e", 1 + d, ENUMERATORS({"A", 0}));
  case 20:
    return raw_struct(unit, NULL, 4 + d, MEMBERS({"x", INT, 0}));
  case 21:
    return raw_struct(unit, NULL, 4, MEMBERS({name, INT, 0}));
  case 22:
    return raw_struct(unit, NULL, 16, MEMBERS({"x", INT, 0}, {"y", INT, 32 + d}));
  case 23:
    return (d ? raw_union : raw_struct)(unit, NULL, 4, MEMBERS({"x", INT, 0}));
  case 24:
    return raw_struct(unit, NULL, 8, MEMBERS({d ? "ab" : "a", INT, 0}, {d ? "c" : "bc", INT, 32}));
  case 25:
    return raw_struct(unit, NULL, 1U << 30,
                      MEMBERS({"x", INT, 0}, {"y", INT, 32 + ((uint64_t)d << 32)}));
  default:
    return raw_pointer(unit, raw_forward(unit, "f", CTF_K_STRUCT + d));
  }
}

TEST_EACH(types_that_differ_in_one_field_never_merge, DIFFERENCES) {
  static const char* const names[] = {"first", "same", "other"};
  ctf_dict_t* output = new_dict();
  for (unsigned i = 0; i < COUNT_OF(names); i++) {
    raw_dict* unit = new_unit(names[i]);
    raw_int(unit, "signed", 4);
    raw_variable(unit, names[i], add_variant(unit, row, i == 2));
    add_input(output, raw_finish(unit), names[i]);
  }
  assert_ok(output, ctf_link(output, 0));
  /* A variable leaves the parent with its type, if that has lost its name to a rival. */
  ctf_id_t first = ctf_lookup_variable(output, "first");
  ctf_id_t other = ctf_lookup_variable(output, "other");
  assert_id(ctf_lookup_variable(output, "same"), first);
  if (other == CTF_ERR)
    assert_id(ctf_lookup_variable(link_member(output, "other"), "other"), CHILD_ID(1));
  else
    ck_assert(first != CTF_ERR && other != first);
}

TEST(a_struct_that_ends_in_a_bit_field_keeps_its_size) {
  raw_dict* a = new_unit("a.c");
  ctf_id_t low = raw_slice(a, INT, 2, 0, 9);
  ctf_id_t high = raw_slice(a, INT, 4, 0, 23);
  raw_struct(a, "s", 4, MEMBERS({"a", low, 0}, {"b", high, 9}));
  assert_size(link_member(linked(0, UNITS(a)), NULL), "struct s", in_gnu_mode() ? 5 : 4);
}

TEST(a_32_bit_struct_is_not_fitted_to_the_hosts_pointers) {
  raw_dict* a = new_unit("a.c");
  ctf_id_t pointer = raw_pointer(a, INT);
  raw_struct(a, "s", 8, MEMBERS({"i", INT, 0}, {"p", pointer, 32}));
  ctf_dict_t* output = keep_dict(ctf_create(NULL));
  add_input(output, raw_finish(a), "a.o");
  assert_ok(output, ctf_link(output, 0));
  assert_size(output, "struct s", in_gnu_mode() ? 4 + sizeof(void*) : 8);
}

TEST(a_packed_enum_keeps_its_size) {
  raw_dict* a = new_unit("a.c");
  ctf_id_t small = raw_enum(a, "e", 1, ENUMERATORS({"A", 1}));
  raw_struct(a, "s", 1, MEMBERS({"e", small, 0}));
  ctf_dict_t* parent = link_member(linked(0, UNITS(a)), NULL);
  assert_size(parent, "enum e", in_gnu_mode() ? 4 : 1);
  assert_size(parent, "struct s", in_gnu_mode() ? 4 : 1);
}

TEST(a_first_member_keeps_its_offset) {
  raw_dict* a = new_unit("a.c");
  raw_struct(a, "s", 8, MEMBERS({"x", INT, 32}));
  assert_text(describe_layout(link_member(linked(0, UNITS(a)), NULL), 2),
              in_gnu_mode() ? "0 / 8" : "32 / 8");
}

TEST(functions_of_one_name_conflict_only_for_gnu) {
  raw_dict* a = new_unit("a.c");
  raw_record(a, CTF_K_FUNCTION, "init", 0, INT);
  raw_dict* b = new_unit("b.c");
  raw_record(b, CTF_K_FUNCTION, "init", 0, raw_double(b));
  assert_text(describe_link(linked(0, UNITS(a, b))),
              in_gnu_mode() ? ".ctf: int, int (*) (), double; b.c: double (*) ()"
                            : ".ctf: int, int (*) (), double, double (*) ()");
}

TEST(equal_conflicted_types_repeat_in_a_child_only_for_gnu) {
  raw_dict* a = new_unit("a.c");
  raw_array(a, INT, 2);
  raw_array(a, INT, 2);
  assert_text(describe_link(linked(CTF_LINK_SHARE_DUPLICATED, UNITS(a, new_unit("b.c")))),
              in_gnu_mode() ? ".ctf: int; a.c: int [2], int [2]" : ".ctf: int; a.c: int [2]");
}

TEST(a_second_definition_of_a_tag_in_one_unit_is_hidden_except_by_gnu) {
  raw_dict* a = unit_with_struct("a.c", 4);
  raw_struct(a, "s", 8, MEMBERS({"x", INT, 0}));
  ctf_dict_t* output = linked(0, UNITS(a));
  assert_text(describe_link(output), in_gnu_mode() ? ".ctf: int; a.c: struct s, struct s"
                                                   : ".ctf: int; a.c: struct s, {struct s}");
  assert_size(link_member(output, "a.c"), "struct s", in_gnu_mode() ? 8 : 4);
}

TEST(a_later_enum_that_repeats_an_enumerator_in_a_child_is_hidden) {
  raw_dict* a = new_unit("a.c");
  for (int i = 0; i < 3; i++)
    raw_enum(a, scratch_format("e%d", i), 4, ENUMERATORS({"A", i}));
  assert_text(describe_link(linked(0, UNITS(a))), ".ctf: int, enum e0; a.c: enum e1, {enum e2}");
}

TEST_EACH(the_array_order_flag_is_set_only_if_every_input_has_it, 4) {
  raw_dict* a = new_unit("a.c");
  raw_dict* b = new_unit("b.c");
  a->flags |= row & 1 ? CTF_F_ARRNELEMS : 0;
  b->flags |= row & 2 ? CTF_F_ARRNELEMS : 0;
  ctf_header_t header = header_of(link_bytes(linked(0, UNITS(a, b)), NEVER_COMPRESS));
  ck_assert_uint_eq(header.cth_flags & CTF_F_ARRNELEMS, row == 3 ? CTF_F_ARRNELEMS : 0);
}

TEST(offsets_past_32_bits_survive_a_link) {
  const uint64_t gap = 0x30000000;
  raw_dict* a = new_unit("arena.c");
  ctf_id_t byte = raw_int(a, "char", 1);
  ctf_id_t blob = raw_array(a, byte, (uint32_t)gap);
  raw_struct(a, "arena", 2 * gap + 1,
             MEMBERS({"lo", blob, 0}, {"hi", blob, 8 * gap}, {"end", byte, 16 * gap}));
  byte_span bytes = link_bytes(linked(0, UNITS(a)), NEVER_COMPRESS);
  assert_size(open_bytes(bytes, NULL), "struct arena", (ssize_t)(2 * gap + 1));
  /* A 32-bit host's calls cannot return these offsets, so read the last two records. */
  ctf_lmember_t members[2];
  memcpy(members, bytes.data + sizeof(ctf_header_t) + header_of(bytes).cth_stroff - sizeof members,
         sizeof members);
  for (unsigned i = 0; i < 2; i++)
    ck_assert_uint_eq((uint64_t)members[i].ctlm_offsethi << 32 | members[i].ctlm_offsetlo,
                      8 * gap * (i + 1));
  if (sizeof(long) == 8)
    assert_text(describe_layout(open_bytes(bytes, NULL), 4),
                "0 6442450944 12884901888 / 1610612737");
}
