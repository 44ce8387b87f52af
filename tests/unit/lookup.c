/* Finding types and variables by name. */
#include "testing.h"

enum {
  INT = 1,
  UNSIGNED,
  CHAR,
  INT_P,
  INT_PP,
  CONST_CHAR,
  CONST_CHAR_P,
  STRUCT,
  UNION,
  ENUM,
  TYPEDEF,
  STRUCT_P,
  PLAIN_S
};

static raw_dict* raw_sample(void) {
  raw_dict* raw = raw_new();
  raw_int(raw, "int", 4);
  raw_int(raw, "unsigned int", 4);
  raw_int(raw, "char", 1);
  raw_pointer(raw, raw_pointer(raw, INT));
  raw_pointer(raw, raw_const(raw, CHAR));
  raw_struct(raw, "s", 4, MEMBERS({"a", INT, 0}));
  raw_union(raw, "s", 4, MEMBERS({"a", INT, 0}));
  raw_enum(raw, "s", 4, ENUMERATORS({"RED", 1}));
  raw_typedef(raw, "st", STRUCT);
  raw_pointer(raw, STRUCT);
  raw_typedef(raw, "s", INT);
  raw_int(hidden(raw), "secret", 4);
  return raw;
}

static const struct {
  const char* text;
  ctf_id_t type;
} hits[] = {
    {"int", INT},
    {" \tint\n", INT},
    {"unsigned int", UNSIGNED},
    {"const int", INT},
    {"static extern auto register volatile restrict _Restrict int", INT},
    {"int*", INT_P},
    {"const int *", INT_P},
    {"int * *", INT_PP},
    {"int*const*", INT_PP},
    {"int * restrict", INT_P},
    {"s", PLAIN_S},
    {"struct s", STRUCT},
    {"union s", UNION},
    {"enum s", ENUM},
    {"const struct \t s", STRUCT},
    {"struct s*", STRUCT_P},
    {"st *", STRUCT_P},
    {"int * st", TYPEDEF},
    {"RED", ENUM},
    {"unsigned  int", UNSIGNED},
    {"unsigned", UNSIGNED},
    {"int const", INT},
    {"const char *", CONST_CHAR_P},
    {"char const*", CONST_CHAR_P},
};

TEST(names_that_are_found) {
  ctf_dict_t* dict = open_raw(raw_sample());
  ctf_dict_t* child = open_child(raw_new_child(), raw_sample());
  for (size_t i = 0; i < COUNT_OF(hits); i++) {
    ck_assert_msg(ctf_lookup_by_name(dict, hits[i].text) == hits[i].type, "\"%s\"", hits[i].text);
    ck_assert_msg(ctf_lookup_by_name(child, hits[i].text) == hits[i].type, "\"%s\" in a child",
                  hits[i].text);
  }
}

static const char* const misses[] = {
    "absent", "in",      "unsigned long", "int const x", "struct const s", "int[3]", "int (*)(int)",
    "char *", "int ***", "* int",         "struct",      "struct st",      "secret"};

TEST_EACH(names_that_are_missed, COUNT_OF(misses)) {
  ctf_dict_t* dict = open_raw(raw_sample());
  assert_fails(dict, ctf_lookup_by_name(dict, misses[row]), ECTF_NOTYPE);
}

TEST(a_tag_with_nothing_after_it_is_a_miss) {
  ctf_dict_t* dict = open_raw(raw_sample());
  assert_fails(dict, ctf_lookup_by_name(dict, "struct "), ECTF_NOTYPE);
  assert_fails(dict, ctf_lookup_by_name(dict, "enum  *"), ECTF_NOTYPE);
}

TEST(text_without_a_name_is_a_syntax_error) {
  ctf_dict_t* dict = open_raw(raw_sample());
  assert_fails(dict, ctf_lookup_by_name(dict, ""), ECTF_SYNTAX);
  assert_fails(dict, ctf_lookup_by_name(dict, "  "), ECTF_SYNTAX);
  assert_fails(dict, ctf_lookup_by_name(dict, "const volatile"), ECTF_SYNTAX);
  assert_fails(dict, ctf_lookup_by_name(dict, NULL), EINVAL);
}

TEST(names_may_begin_like_keywords) {
  static const char* const names[] = {"constant", "structure", "enumerator", "union_t",
                                      "automatic"};
  raw_dict* raw = raw_new();
  for (size_t i = 0; i < COUNT_OF(names); i++)
    raw_int(raw, names[i], 4);
  ctf_dict_t* dict = open_raw(raw);
  for (size_t i = 0; i < COUNT_OF(names); i++)
    assert_id(ctf_lookup_by_name(dict, names[i]), i + 1);
}

TEST(a_pointer_stored_before_its_target_is_found) {
  raw_dict* raw = raw_new();
  ctf_id_t pointer = raw_pointer(raw, 2);
  ctf_id_t target = raw_int(raw, "int", 4);
  ctf_dict_t* dict = open_raw(raw);
  assert_id(ctf_type_pointer(dict, target), pointer);
  assert_id(ctf_lookup_by_name(dict, "int *"), pointer);
}

TEST(the_last_duplicate_wins_unless_it_is_a_forward) {
  raw_dict* raw = raw_sample();
  ctf_id_t alias = raw_typedef(raw, "st", INT);
  raw_forward(raw, "t", CTF_K_STRUCT);
  raw_struct(raw, "t", 0, NULL, 0);
  ctf_id_t record = raw_struct(raw, "t", 4, NULL, 0);
  raw_forward(raw, "t", CTF_K_STRUCT);
  ctf_dict_t* dict = open_raw(raw);
  assert_id(ctf_lookup_by_name(dict, "st"), alias);
  assert_id(ctf_lookup_by_name(dict, "struct t"), record);
}

TEST(the_first_widest_integer_at_offset_zero_wins) {
  raw_dict* raw = raw_new();
  raw_scalar(raw, CTF_K_INTEGER, "int", 4, (ctf_encoding_t){CTF_INT_SIGNED, 0, 3});
  ctf_id_t widest = raw_int(raw, "int", 4);
  raw_int(raw, "int", 4);
  raw_scalar(raw, CTF_K_INTEGER, "int", 8, (ctf_encoding_t){CTF_INT_SIGNED, 1, 40});
  raw_scalar(raw, CTF_K_INTEGER, "int", 4, (ctf_encoding_t){CTF_INT_SIGNED, 0, 5});
  assert_id(ctf_lookup_by_name(open_raw(raw), "int"), widest);
}

TEST(a_forward_without_a_tag_is_an_ordinary_name) {
  raw_dict* raw = raw_new();
  ctf_id_t forward = raw_forward(raw, "vague", 0);
  ctf_dict_t* dict = open_raw(raw);
  assert_id(ctf_lookup_by_name(dict, "vague"), forward);
  assert_null(dict, ctf_type_aname(dict, forward), ECTF_CORRUPT);
}

TEST(a_type_beats_an_enumerator_of_its_name) {
  raw_dict* raw = raw_new();
  ctf_id_t before = raw_int(raw, "before", 4);
  raw_enum(raw, "e", 4, ENUMERATORS({"before", 1}, {"after", 2}));
  ctf_id_t after = raw_typedef(raw, "after", before);
  ctf_dict_t* dict = open_raw(raw);
  assert_id(ctf_lookup_by_name(dict, "before"), before);
  assert_id(ctf_lookup_by_name(dict, "after"), after);
}

TEST(a_childs_pointers_to_parent_types_are_preferred) {
  raw_dict* child = raw_new_child();
  ctf_id_t pointer = raw_pointer(child, STRUCT);
  ctf_id_t double_pointer = raw_pointer(child, pointer);
  raw_pointer(child, UNION);
  ctf_dict_t* dict = open_child(child, raw_sample());
  assert_id(ctf_lookup_by_name(dict, "struct s *"), pointer);
  assert_id(ctf_lookup_by_name(dict, "struct s **"), double_pointer);
  assert_id(ctf_type_pointer(dict, STRUCT), STRUCT_P);
  assert_fails(dict, ctf_type_pointer(dict, UNION), ECTF_NOTYPE);
}

TEST(a_childs_typedef_of_a_parent_type_has_a_pointer) {
  raw_dict* child = raw_new_child();
  raw_typedef(child, "own_t", STRUCT);
  raw_typedef(child, "byte_t", CHAR);
  ctf_id_t pointer = raw_pointer(child, CHAR);
  ctf_dict_t* dict = open_child(child, raw_sample());
  assert_id(ctf_lookup_by_name(dict, "own_t *"), STRUCT_P);
  assert_id(ctf_lookup_by_name(dict, "byte_t *"), pointer);
}

TEST(a_redefined_type_does_not_borrow_the_parents_pointer) {
  raw_dict* child = raw_new_child();
  ctf_id_t own = raw_struct(child, "s", 1, MEMBERS({"c", CHAR, 0}));
  ctf_dict_t* dict = open_child(child, raw_sample());
  assert_id(ctf_lookup_by_name(dict, "struct s"), own);
  assert_fails(dict, ctf_lookup_by_name(dict, "struct s *"), ECTF_NOTYPE);
}

TEST(a_double_pointer_may_target_either_dicts_pointer) {
  raw_dict* child = raw_new_child();
  raw_pointer(child, STRUCT);
  ctf_id_t double_pointer = raw_pointer(child, STRUCT_P);
  assert_id(ctf_lookup_by_name(open_child(child, raw_sample()), "struct s **"), double_pointer);
}

TEST(every_name_in_a_large_dict_is_found) {
  enum { COUNT = 5000 };
  raw_dict* raw = raw_new();
  for (int i = 1; i <= COUNT; i++)
    raw_variable(raw, scratch_format("v%04d", i),
                 raw_struct(raw, scratch_format("s%d", i), 0, NULL, 0));
  ctf_dict_t* dict = open_raw(raw);
  for (unsigned i = 1; i <= COUNT; i++) {
    assert_id(ctf_lookup_by_name(dict, scratch_format("struct s%u", i)), i);
    assert_id(ctf_lookup_variable(dict, scratch_format("v%04u", i)), i);
  }
}

TEST(variables_are_sought_in_the_child_and_then_the_parent) {
  raw_dict* parent = raw_sample();
  raw_variable(parent, "both", INT);
  raw_variable(parent, "inherited", CHAR);
  raw_dict* child = raw_new_child();
  raw_variable(child, "both", STRUCT);
  ctf_dict_t* dict = open_child(child, parent);
  assert_id(ctf_lookup_variable(dict, "both"), STRUCT);
  assert_id(ctf_lookup_variable(dict, "inherited"), CHAR);
  assert_fails(dict, ctf_lookup_variable(dict, "absent"), ECTF_NOTYPEDAT);
}
