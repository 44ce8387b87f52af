/* Members of structs and unions, named and unnamed. */
#include "building.h"

enum {
  INT = 1,
  INNERMOST,
  INNER,
  OUTER,
  INNER_T,
  CONST_INNER,
  BEHIND_ALIAS,
  ARRAY,
  POINTER,
  UNKNOWN,
  HOLDER,
  OUTER_T
};

static raw_dict* raw_sample(void) {
  raw_dict* raw = raw_new();
  raw_int(raw, "int", 4);
  raw_union(raw, NULL, 4, MEMBERS({"tag", INT, 0}, {"raw", INT, 0}));
  raw_struct(raw, NULL, 8, MEMBERS({"port", INT, 0}, {"", INNERMOST, 32}));
  raw_struct(raw, "outer", 16, MEMBERS({"head", INT, 0}, {"", INNER, 32}, {"tail", INT, 96}));
  raw_typedef(raw, "inner_t", INNER);
  raw_const(raw, INNER_T);
  raw_struct(raw, "behind", 12, MEMBERS({"head", INT, 0}, {"", CONST_INNER, 32}));
  raw_array(raw, OUTER, 1);
  raw_pointer(raw, OUTER);
  raw_unknown(raw, NULL);
  raw_struct(raw, "holder", 48,
             MEMBERS({"array", ARRAY, 0}, {"pointer", POINTER, 128}, {"alias", INNER_T, 192},
                     {"odd", UNKNOWN, 256}, {"lost", 0, 320}));
  raw_typedef(raw, "outer_t", OUTER);
  return raw;
}

/* Small structs are scanned and large ones indexed. */
TEST_EACH(members_are_found_in_a_struct_of_any_size, 40) {
  const int count = row + 1;
  raw_dict* raw = raw_new();
  raw_int(raw, "int", 4);
  const ctf_id_t inner = raw_struct(raw, NULL, 4, MEMBERS({"inside", INT, 0}));
  raw_member* members = scratch_alloc((size_t)(count + 1) * sizeof *members);
  members[0] = (raw_member){"", inner, 0};
  /* Each name is the start and the end of those before it, and the last ends the string table. */
  for (int at = 1; at <= count; at++)
    members[at] = (raw_member){scratch_format("%0*d", count + 1 - at, 0), INT, 32 * (uint64_t)at};
  const ctf_id_t type = raw_struct(raw, NULL, 4 * (uint64_t)(count + 1), members, count + 1U);
  ctf_dict_t* dict = open_raw(raw);
  for (int at = 1; at <= count; at++)
    assert_text(describe_member(dict, type, members[at].name), scratch_format("1@%d", 32 * at));
  assert_text(describe_member(dict, type, "inside"), "1@0");
  ctf_membinfo_t info;
  assert_fails(dict, ctf_member_info(dict, type, "10", &info), ECTF_NOMEMBNAM);
  assert_fails(dict, ctf_member_info(dict, type, scratch_format("%0*d", count + 1, 0), &info),
               ECTF_NOMEMBNAM);
  assert_fails(dict, ctf_member_info(dict, type, scratch_format("%0*d", 5000, 0), &info),
               ECTF_NOMEMBNAM);
}

TEST(members_come_in_stored_order) {
  ctf_dict_t* dict = open_raw(raw_sample());
  assert_text(list_members(dict, OUTER, 0), "head:1@0 :3@32 tail:1@96");
  assert_text(list_members(dict, OUTER_T, 0), "head:1@0 :3@32 tail:1@96");
  ck_assert_int_eq(ctf_member_count(dict, OUTER_T), 3);
}

TEST(recursion_gives_an_unnamed_member_and_then_its_members) {
  ctf_dict_t* dict = open_raw(raw_sample());
  assert_text(list_members(dict, OUTER, CTF_MN_RECURSE),
              "head:1@0 :3@32 port:1@32 :2@64 tag:1@64 raw:1@64 tail:1@96");
  assert_text(list_members(dict, BEHIND_ALIAS, CTF_MN_RECURSE),
              "head:1@0 :6@32 port:1@32 :2@64 tag:1@64 raw:1@64");
}

TEST(nested_offsets_count_from_the_outer_struct) {
  ctf_dict_t* dict = open_raw(raw_sample());
  assert_text(describe_member(dict, OUTER, "port"), "1@32");
  assert_text(describe_member(dict, OUTER_T, "raw"), "1@64");
  assert_text(describe_member(dict, OUTER, "tail"), "1@96");
  assert_text(describe_member(dict, BEHIND_ALIAS, "raw"), "1@64");
}

TEST(named_members_are_not_searched) {
  ctf_dict_t* dict = open_raw(raw_sample());
  ctf_membinfo_t member;
  assert_fails(dict, ctf_member_info(dict, HOLDER, "port", &member), ECTF_NOMEMBNAM);
  assert_fails(dict, ctf_member_info(dict, OUTER, "hea", &member), ECTF_NOMEMBNAM);
  assert_fails(dict, ctf_member_info(dict, POINTER, "head", &member), ECTF_NOTSOU);
}

TEST(unnamed_padding_is_not_entered) {
  raw_dict* raw = raw_sample();
  ctf_id_t padded = raw_struct(raw, "padded", 8, MEMBERS({"", INT, 0}, {"after", INT, 32}));
  ctf_dict_t* dict = open_raw(raw);
  assert_text(list_members(dict, padded, CTF_MN_RECURSE), ":1@0 after:1@32");
  assert_text(describe_member(dict, padded, "after"), "1@32");
}

TEST(visiting_enters_aggregates_but_not_arrays_or_pointers) {
  ctf_dict_t* dict = open_raw(raw_sample());
  assert_text(list_visit(dict, HOLDER),
              "0/:b@0 1/array:8@0 1/pointer:9@128 1/alias:5@192 2/port:1@192 2/:2@224 3/tag:1@224 "
              "3/raw:1@224 1/odd:a@256 1/lost:0@320");
  assert_text(list_visit(dict, INT), "0/:1@0");
}

static int stop_below_the_top(const char* name, ctf_id_t type, unsigned long offset, int depth,
                              void* calls) {
  (void)name, (void)type, (void)offset;
  ++*(int*)calls;
  return depth == 2 ? 42 : 0;
}

TEST(a_visitor_can_stop_the_walk) {
  int calls = 0;
  ck_assert_int_eq(ctf_type_visit(open_raw(raw_sample()), OUTER, stop_below_the_top, &calls), 42);
  ck_assert_int_eq(calls, 4);
}

TEST(a_childs_alias_of_a_parent_struct_has_the_real_member_names) {
  raw_dict* child = raw_new_child();
  ctf_id_t alias = raw_typedef(child, "a_name_in_the_childs_own_string_table", OUTER);
  ctf_dict_t* dict = open_child(child, raw_sample());
  assert_text(list_members(dict, alias, 0), "head:1@0 :3@32 tail:1@96");
  assert_text(describe_member(dict, alias, "raw"), "1@64");
}

TEST(recursion_crosses_from_child_to_parent_and_back) {
  raw_dict* child = raw_new_child();
  ctf_id_t mixed = raw_struct(child, "mixed", 8, MEMBERS({"", INNERMOST, 0}, {"own", INT, 32}));
  ctf_dict_t* dict = open_child(child, raw_sample());
  assert_text(list_members(dict, mixed, CTF_MN_RECURSE), ":2@0 tag:1@0 raw:1@0 own:1@32");
  assert_text(list_visit(dict, mixed), "0/:80000001@0 1/:2@0 2/tag:1@0 2/raw:1@0 1/own:1@32");
}

TEST(a_copy_made_during_recursion_is_independent) {
  ctf_dict_t* dict = open_raw(raw_sample());
  ctf_next_t* iterators[2] = {NULL, NULL};
  const char* name = NULL;
  for (int i = 0; i < 3; i++)
    ctf_member_next(dict, OUTER, &iterators[0], &name, NULL, CTF_MN_RECURSE);
  assert_text(name, "port");
  iterators[1] = ctf_next_copy(iterators[0]);
  for (int i = 0; i < 2; i++) {
    raw_buffer rest = {0};
    while (ctf_member_next(dict, OUTER, &iterators[i], &name, NULL, CTF_MN_RECURSE) >= 0)
      listing_add(&rest, scratch_format("<%s>", name));
    assert_text(listing_text(&rest), "<> <tag> <raw> <tail>");
  }
}

typedef struct {
  ctf_dict_t* dict;
  int last_depth;
  int calls;
} discarding_visit;

static int discard_at_depth(const char* name, ctf_id_t type, unsigned long offset, int depth,
                            void* argument) {
  (void)name, (void)type, (void)offset;
  discarding_visit* visit = argument;
  visit->calls++;
  return depth == visit->last_depth ? ctf_discard(visit->dict) : 0;
}

TEST_EACH(a_visit_passes_over_what_its_visitor_discards, 2) {
  discarding_visit visit = {new_dict(), row, 0};
  ctf_id_t number = add_int(visit.dict, "int", 32);
  ctf_id_t type = add_struct(visit.dict, "s", TYPES(number, number, number));
  assert_ok(visit.dict, ctf_type_visit(visit.dict, type, discard_at_depth, &visit));
  ck_assert_int_eq(visit.calls, row + 1);
}
