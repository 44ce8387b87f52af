/* How types are spelled. */
#include <ctf-ext.h>

#include "testing.h"

/* Builds a type over int from letters, innermost first: pointer, const, volatile, restrict,
   function of int, slice, nameless typedef, or a digit for an array of that many. */
static ctf_id_t derive(raw_dict* raw, ctf_id_t type, const char* steps) {
  for (; *steps != '\0'; steps++) {
    switch (*steps) {
    case 'p':
      type = raw_pointer(raw, type);
      break;
    case 'c':
      type = raw_const(raw, type);
      break;
    case 'v':
      type = raw_volatile(raw, type);
      break;
    case 'r':
      type = raw_restrict(raw, type);
      break;
    case 'f':
      type = raw_function(raw, type, ARGUMENTS(1));
      break;
    case 's':
      type = raw_slice(raw, type, 1, 0, 3);
      break;
    case 't':
      type = raw_typedef(raw, NULL, type);
      break;
    default:
      type = raw_array(raw, type, (uint32_t)(*steps - '0'));
    }
  }
  return type;
}

static raw_dict* with_int(unsigned flags) {
  raw_dict* raw = raw_new();
  raw->flags |= flags;
  raw_int(raw, "int", 4);
  return raw;
}

static const struct {
  const char *steps, *text;
} spellings[] = {
    {"", "int"},
    {"pp", "int **"},
    {"cv", "volatile const int"},
    {"pcp", "int *const *"},
    {"pr", "int *restrict"},
    {"pc3", "int *const [3]"},
    {"c2c", "const const int [2]"},
    {"3p", "int (*)[3]"},
    {"3pc", "int (*const) [3]"},
    {"0", "int [0]"},
    {"f", "int (*) (int)"},
    {"fp", "int (*)(*) (int)"},
    {"fpc", "int (*const) (*) (int)"},
    {"pf", "int *(*) (int)"},
    {"pfp", "int **(*) (int)"},
    {"fp2", "int (*[2])(*) (int)"},
    {"p3p", "int **[3]"},
    {"s", "int"},
    {"tp", "int *"},
};

TEST_EACH(declarators_are_spelled_as_gnu_spells_them, COUNT_OF(spellings)) {
  raw_dict* raw = with_int(0);
  ctf_id_t type = derive(raw, 1, spellings[row].steps);
  assert_name(open_raw(raw), type, spellings[row].text);
}

TEST(bounds_print_as_nested_unless_gnu_is_asked_for) {
  raw_dict* raw = with_int(0);
  ctf_id_t cube = derive(raw, 1, "953");
  ctf_id_t pointers = derive(raw, 1, "3p2");
  ctf_dict_t* dict = open_raw(raw);
  assert_name(dict, cube, in_gnu_mode() ? "int [9][5][3]" : "int [3][5][9]");
  assert_name(dict, pointers, in_gnu_mode() ? "int (*)[3][2]" : "int (*)[2][3]");
}

TEST(flagged_bounds_always_print_as_nested) {
  raw_dict* raw = with_int(CTF_F_ARRNELEMS);
  ctf_id_t cube = derive(raw, 1, "953");
  ctf_dict_t* dict = open_raw(raw);
  assert_name(dict, cube, "int [3][5][9]");
  ck_assert_int_eq(ctf_type_size(dict, cube - 1), 180);
}

TEST(the_dict_that_owns_an_array_decides_its_order) {
  raw_dict* parent = with_int(CTF_F_ARRNELEMS);
  raw_dict* child = raw_new_child();
  ctf_id_t cube = derive(parent, 1, "953");
  ctf_id_t pair = derive(child, cube, "2");
  ctf_dict_t* dict = open_child(child, parent);
  assert_name(dict, cube, "int [3][5][9]");
  assert_name(dict, pair, in_gnu_mode() ? "int [3][5][9][2]" : "int [2][3][5][9]");
}

/* Entries of .comment are separated here by newlines. */
static const struct {
  const char* comment;
  unsigned flags;
  bool inside_out;
} producers[] = {
    {"GCC: (Debian 12.2.0-14) 12.2.0\n", 0, true},
    {"\nGCC: (GNU) 13.3.1 20240913 (Red Hat 13.3.1-3)\nGCC: (GNU) 12.1.0\n", 0, true},
    {"GCC: (GNU) 14.1.0\n", 0, false},
    {"GCC: (GNU) 12.2.0\nGCC: (GNU) 16.2.0\n", 0, false},
    {"\n", 0, false},
    {"GCC: (GNU) 12.2.0\n", CTF_F_ARRNELEMS, false},
};

TEST_EACH(bounds_from_gcc_before_14_print_reversed, COUNT_OF(producers)) {
  raw_dict* raw = with_int(producers[row].flags);
  ctf_id_t grid = derive(raw, 1, "72");
  byte_span comment = scratch_copy(producers[row].comment, strlen(producers[row].comment), 0);
  for (size_t i = 0; i < comment.size; i++)
    if (comment.data[i] == '\n')
      comment.data[i] = 0;
  const char* path =
      scratch_file(raw_elf((raw_elf_contents){.ctf = raw_finish(raw), .comment = comment}));
  ctf_dict_t* dict = open_member(keep_archive(ctf_open(path, NULL, NULL)), NULL);

  bool reversed = in_gnu_mode() ? producers[row].flags == 0 : producers[row].inside_out;
  assert_name(dict, grid, reversed ? "int [7][2]" : "int [2][7]");
  ctf_arinfo_t array;
  ck_assert_int_eq(ctf_array_info(dict, grid, &array), 0);
  ck_assert_uint_eq(array.ctr_nelems, 2);
}

TEST(argument_lists) {
  raw_dict* raw = with_int(0);
  ctf_id_t none = raw_function(raw, 1, NULL, 0);
  ctf_id_t only_dots = raw_function(raw, 1, ARGUMENTS(0));
  ctf_id_t callback = raw_pointer(raw, none);
  ctf_id_t several = raw_function(raw, 1, ARGUMENTS(1, callback, 0));
  ctf_dict_t* dict = open_raw(raw);
  assert_name(dict, none, "int (*) ()");
  assert_name(dict, only_dots, "int (*) (...)");
  assert_name(dict, several, "int (*) (int, int (*)(*) (), ...)");
}

TEST(tagged_and_unknown_types) {
  raw_dict* raw = raw_new();
  raw_pointer(raw, raw_struct(raw, NULL, 0, NULL, 0));
  raw_union(raw, "u", 0, NULL, 0);
  raw_forward(raw, "later", CTF_K_ENUM);
  raw_unknown(raw, NULL);
  raw_unknown(raw, "vector");
  ctf_dict_t* dict = open_raw(raw);
  assert_name(dict, 1, "struct ");
  assert_name(dict, 2, "struct  *");
  assert_name(dict, 3, "union u");
  assert_name(dict, 4, "enum later");
  assert_name(dict, 5, "(nonrepresentable type)");
  assert_name(dict, 6, "(nonrepresentable type vector)");
}

TEST(types_that_cannot_be_named) {
  raw_dict* raw = with_int(0);
  ctf_id_t over_zero[] = {0, derive(raw, 0, "p"), derive(raw, 0, "3"), derive(raw, 0, "f")};
  ctf_id_t nameless = raw_int(raw, NULL, 4);
  ctf_dict_t* dict = open_raw(raw);
  for (size_t i = 0; i < COUNT_OF(over_zero); i++)
    assert_null(dict, ctf_type_aname(dict, over_zero[i]), ECTF_BADID);
  assert_null(dict, ctf_type_aname(dict, nameless), ECTF_CORRUPT);
  ck_assert_ptr_null(ctf_type_aname(NULL, CTF_ERR));
}

TEST(raw_names_have_no_decoration) {
  raw_dict* raw = raw_new();
  raw_pointer(raw, raw_struct(raw, "s", 0, NULL, 0));
  ctf_dict_t* dict = open_raw(raw);
  assert_text(ctf_type_name_raw(dict, 1), "s");
  assert_text(ctf_type_name_raw(dict, 2), "");
  assert_text(scratch_string(ctf_type_aname_raw(dict, 1)), "s");
  assert_text(scratch_string(ctf_type_aname_raw(dict, 2)), "");
  assert_null(dict, ctf_type_name_raw(dict, 3), ECTF_BADID);
}

TEST(a_short_buffer_truncates_but_gives_the_full_length) {
  raw_dict* raw = with_int(0);
  ctf_id_t type = derive(raw, 1, "p");
  ctf_dict_t* dict = open_raw(raw);
  char buffer[6];
  ck_assert_int_eq(ctf_type_lname(dict, type, buffer, 5), 5);
  assert_error(ctf_errno(dict), ECTF_NAMELEN);
  assert_text(buffer, "int ");
  ck_assert_int_eq(ctf_type_lname(dict, type, NULL, 0), 5);
  assert_null(dict, ctf_type_name(dict, type, buffer, 5), ECTF_NAMELEN);
  ck_assert_ptr_eq(ctf_type_name(dict, type, buffer, sizeof buffer), buffer);
  assert_text(buffer, "int *");
}

TEST(long_names_are_not_cut) {
  const char* name = scratch_format("n%03000d", 0);
  raw_dict* raw = raw_new();
  ctf_id_t pointer = raw_pointer(raw, raw_struct(raw, name, 0, NULL, 0));
  ctf_dict_t* dict = open_raw(raw);
  const char* spelling = scratch_format("struct %s *", name);
  assert_name(dict, pointer, spelling);
  assert_id(ctf_lookup_by_name(dict, spelling), pointer);
}

TEST(the_limit_on_a_name_counts_all_of_it) {
  enum { LIMIT = 1 << 20 };
  raw_dict* raw = raw_new();
  ctf_id_t longest = raw_int(raw, scratch_format("%0*d", LIMIT, 0), 4);
  raw_pointer(raw, longest);
  raw_int(raw, scratch_format("%0*d", LIMIT + 1, 0), 4);
  ctf_id_t last = raw_struct(raw, scratch_format("%0*d", LIMIT, 0), 0, NULL, 0);
  ctf_dict_t* dict = open_raw(raw);
  ck_assert_int_eq(ctf_type_lname(dict, longest, NULL, 0), LIMIT);
  ck_assert_uint_eq(strlen(scratch_string(ctf_ext_type_declaration(dict, longest, NULL))), LIMIT);
  for (ctf_id_t id = longest + 1; id <= last; id++) {
    assert_fails(dict, ctf_type_lname(dict, id, NULL, 0), ECTF_CORRUPT);
    assert_contains(list_diagnostics(dict), "limit of 1048576 bytes");
    assert_null(dict, ctf_ext_type_declaration(dict, id, NULL), ECTF_CORRUPT);
  }
}
