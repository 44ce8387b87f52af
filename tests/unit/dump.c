/* The text of ctf_dump. In the expected strings "|" ends each item. */
#include "testing.h"

#define INT_TEXT "0x1: (kind 1) int (format 0x1) (size 0x4) (aligned at 0x4)"
#define POINTER_TEXT "0x2: (kind 3) int * (size 0x8) (aligned at 0x8)"

static raw_dict* with_int(void) {
  raw_dict* raw = raw_new();
  raw_int(raw, "int", 4);
  return raw;
}

/* The symbol table fixes the size of pointers. */
static ctf_dict_t* open_lp64(const raw_dict* raw) {
  return open_bytes(raw_finish(raw), raw_symtab_new());
}

static const char* types_after_int(const raw_dict* raw) {
  const char* text = list_dump(open_lp64(raw), CTF_SECT_TYPE);
  size_t skipped = strlen(INT_TEXT "\n|");
  ck_assert_mem_eq(text, INT_TEXT "\n|", skipped);
  return text + skipped;
}

static raw_dict* with_every_section(raw_dict* raw) {
  raw_int(raw, "int", 4);
  raw_pointer(raw, 1);
  raw_label(raw, "l", 1);
  raw_object_symbol(raw, "o", 2);
  raw_function_symbol(raw, "f", raw_function(raw, 1, NULL, 0));
  raw_variable(raw, "v", 1);
  return raw;
}

TEST_EACH(the_header_lists_every_section, 2) {
  raw_dict* raw =
      with_every_section(raw_new_as((raw_format){.version = 4, .big_endian = row == 1}));
  raw->parent_label = raw_name(raw, "pl");
  raw->parent_name = raw_name(raw, "pn");
  raw->cu_name = raw_name(raw, "cu");
  /* The 22 bytes of strings show as 23, as in GNU. */
  assert_text(list_dump(open_raw(raw), CTF_SECT_HEADER),
              "Magic number: 0xdff2\n|"
              "Version: 4 (CTF_VERSION_3)\n|"
              "Flags: 0x2 (CTF_F_NEWFUNCINFO)|"
              "Parent label: pl\n|"
              "Parent name: pn\n|"
              "Compilation unit name: cu\n|"
              "Label section:\t0x0 -- 0x7 (0x8 bytes)\n|"
              "Data object section:\t0x8 -- 0xb (0x4 bytes)\n|"
              "Function info section:\t0xc -- 0xf (0x4 bytes)\n|"
              "Object index section:\t0x10 -- 0x13 (0x4 bytes)\n|"
              "Function index section:\t0x14 -- 0x17 (0x4 bytes)\n|"
              "Variable section:\t0x18 -- 0x1f (0x8 bytes)\n|"
              "Type section:\t0x20 -- 0x47 (0x28 bytes)\n|"
              "String section:\t0x48 -- 0x5e (0x17 bytes)\n|");
}

TEST(the_header_omits_what_is_empty) {
  raw_dict* raw = raw_new();
  raw->flags = 0;
  assert_text(list_dump(open_raw(raw), CTF_SECT_HEADER),
              "Magic number: 0xdff2\n|Version: 4 (CTF_VERSION_3)\n|String section:\t0x0 -- 0x1 "
              "(0x2 bytes)\n|");
}

TEST(flags_are_named_in_gnus_order) {
  raw_dict* raw = with_int();
  raw->flags = CTF_F_NEWFUNCINFO | CTF_F_DYNSTR;
  assert_contains(list_dump(open_raw(raw), CTF_SECT_HEADER),
                  "|Flags: 0xa (CTF_F_NEWFUNCINFO, CTF_F_DYNSTR)|");
  raw->flags |= CTF_F_IDXSORTED | CTF_F_ARRNELEMS;
  raw->format.compressed = true;
  assert_contains(list_dump(open_raw(raw), CTF_SECT_HEADER),
                  "|Flags: 0x1f (CTF_F_COMPRESS, CTF_F_NEWFUNCINFO, CTF_F_IDXSORTED, "
                  "CTF_F_ARRNELEMS, CTF_F_DYNSTR)|");
}

TEST(named_things_show_their_chains) {
  ctf_dict_t* dict = open_lp64(with_every_section(raw_new()));
  assert_text(list_dump(dict, CTF_SECT_LABEL), "l -> " INT_TEXT "|");
  assert_text(list_dump(dict, CTF_SECT_OBJT), "o -> " POINTER_TEXT " -> " INT_TEXT "|");
  assert_text(list_dump(dict, CTF_SECT_FUNC), "f -> 0x3: (kind 5) int (*) () (aligned at 0x8)|");
  assert_text(list_dump(dict, CTF_SECT_VAR), "v -> " INT_TEXT "|");
  assert_text(list_dump(dict, CTF_SECT_STR), "0x0: |0x1: int|0x5: l|0x7: o|0x9: f|0xb: v|");
}

TEST(empty_sections_have_no_items) {
  ctf_dict_t* dict = open_raw(raw_new());
  for (int section = CTF_SECT_LABEL; section <= CTF_SECT_TYPE; section++)
    assert_text(list_dump(dict, (ctf_sect_names_t)section), "");
}

TEST(chains_follow_references_and_elements) {
  raw_dict* raw = with_int();
  raw_array(raw, raw_pointer(raw, 1), 2);
  raw_forward(raw, "f", CTF_K_STRUCT);
  raw_typedef(raw, "lost", 0);
  raw_unknown(raw, "vector");
  assert_text(types_after_int(raw),
              POINTER_TEXT " -> " INT_TEXT "\n|"
                           "0x3: (kind 4) int *[2] (size 0x10) (aligned at 0x8) -> " POINTER_TEXT
                           " -> " INT_TEXT "\n|"
                           "0x4: (kind 9) struct f\n|"
                           "0x5: (kind 10) lost ->  (type not represented in CTF)\n|"
                           "0x6: (kind 0) (nonrepresentable type vector)\n|");
}

TEST(every_link_of_a_hidden_type_is_in_braces) {
  raw_dict* raw = with_int();
  raw_variable(raw, "v", raw_pointer(hidden(raw), 1));
  assert_text(types_after_int(raw), "{" POINTER_TEXT "} -> {" INT_TEXT "}\n|");
  assert_text(list_dump(open_lp64(raw), CTF_SECT_VAR), "v -> " POINTER_TEXT " -> " INT_TEXT "|");
}

TEST(members_are_indented_by_depth) {
  raw_dict* raw = with_int();
  ctf_id_t inner = raw_union(raw, NULL, 4, MEMBERS({"x", 1, 0}));
  raw_struct(raw, "s", 8, MEMBERS({"a", 1, 0}, {"", inner, 32}));
  assert_text(types_after_int(raw),
              "0x2: (kind 7) union  (size 0x4) (aligned at 0x4)\n"
              "     [0x0] x: ID " INT_TEXT "\n|"
              "0x3: (kind 6) struct s (size 0x8) (aligned at 0x4)\n"
              "     [0x0] a: ID " INT_TEXT "\n"
              "     [0x20] : ID 0x2: (kind 7) union  (size 0x4) (aligned at 0x4)\n"
              "         [0x20] x: ID " INT_TEXT "\n|");
}

TEST(the_indent_grows_with_the_id) {
  raw_dict* child = raw_new_child();
  raw_struct(child, "s", 4, MEMBERS({"a", 1, 0}));
  assert_text(list_dump(open_child(child, with_int()), CTF_SECT_TYPE),
              "0x80000001: (kind 6) struct s (size 0x4) (aligned at 0x4)\n"
              "            [0x0] a: ID " INT_TEXT "\n|");
}

TEST(bit_fields_show_their_extent) {
  raw_dict* raw = with_int();
  ctf_id_t slice = raw_slice(raw, 1, 2, 1, 10);
  ctf_id_t narrow = raw_scalar(raw, CTF_K_INTEGER, "tiny", 1, (ctf_encoding_t){0, 0, 3});
  raw_struct(raw, "s", 8, MEMBERS({"whole", 1, 0}, {"a", slice, 32}, {"b", narrow, 48}));
  const char* text = types_after_int(raw);
  assert_contains(
      text,
      "{0x2: (kind 1) int [slice 0x1:0xa] (format 0x1) (size 0x2) (aligned at 0x2)} -> {" INT_TEXT
      "}\n|");
  assert_contains(text,
                  "|0x3: (kind 1) tiny [0x0:0x3] (format 0x0) (size 0x1) (aligned at 0x1)\n|");
  assert_contains(text, " [0x20] a: ID 0x2: (kind 1) int:10 [slice 0x1:0xa] (format 0x1)");
  assert_contains(text, " [0x30] b: ID 0x3: (kind 1) tiny:3 [0x0:0x3] (format 0x0)");
}

static ctf_id_t counting_enum(raw_dict* raw, int count) {
  raw_enumerator* enumerators = scratch_alloc((size_t)count * sizeof *enumerators);
  for (int i = 0; i < count; i++)
    enumerators[i] = (raw_enumerator){scratch_format("%c", 'A' + i), i - 1};
  return raw_enum(raw, "e", 4, enumerators, (size_t)count);
}

TEST(long_enums_lose_their_middle) {
  raw_dict* raw = with_int();
  counting_enum(raw, 11);
  assert_text(types_after_int(raw), "0x2: (kind 8) enum e (size 0x4) (aligned at 0x4)\n"
                                    "     A: -1\n     B: 0\n     C: 1\n     D: 2\n     E: 3\n"
                                    "     ...\n"
                                    "     G: 5\n     H: 6\n     I: 7\n     J: 8\n     K: 9\n|");
}

TEST(ten_enumerators_and_slices_are_listed_in_full) {
  raw_dict* ten = with_int();
  counting_enum(ten, 10);
  assert_contains(types_after_int(ten), "E: 3\n     F: 4\n");
  raw_dict* sliced = with_int();
  raw_slice(sliced, counting_enum(sliced, 11), 1, 0, 4);
  assert_contains(types_after_int(sliced), "E: 3\n     F: 4\n");
}

TEST(the_mode_shows_in_sizes_and_alignments) {
  raw_dict* raw = with_int();
  raw_struct(raw, "s", 8, MEMBERS({"c", 3, 0}, {"i", 1, 32}));
  raw_int(raw, "char", 1);
  raw_enum(raw, "e", 1, ENUMERATORS({"A", 0}));
  const char* text = types_after_int(raw);
  assert_contains(text, in_gnu_mode() ? "struct s (size 0x8) (aligned at 0x1)"
                                      : "struct s (size 0x8) (aligned at 0x4)");
  assert_contains(text, in_gnu_mode() ? "enum e (size 0x4) (aligned at 0x4)"
                                      : "enum e (size 0x1) (aligned at 0x1)");
}

TEST(what_cannot_be_printed_becomes_a_warning) {
  raw_dict* raw = with_int();
  raw_object_symbol(raw, "o", raw_pointer(raw, 99));
  raw_struct(raw, "s", 8, MEMBERS({"a", 1, 0}, {"b", 99, 32}));
  ctf_dict_t* dict = open_raw(raw);
  assert_text(list_dump(dict, CTF_SECT_TYPE), INT_TEXT "\n|");
  const char* warnings = list_diagnostics(dict);
  assert_contains(warnings, "warning: cannot format name dumping type 0x2");
  assert_contains(warnings, "warning: cannot visit members dumping type 0x3");
  assert_text(list_dump(dict, CTF_SECT_OBJT), "o -> |");
}

TEST(an_orphan_dumps_no_variables) {
  raw_dict* raw = raw_new_child();
  raw_variable(raw, "v", raw_int(raw, "int", 4));
  assert_text(list_dump(open_raw(raw), CTF_SECT_VAR), "");
}

/* Returns both kinds of result: the line that was passed in, and a new one. */
static char* bracket_indented(ctf_sect_names_t section, char* line, void* lines) {
  ck_assert_int_eq(section, CTF_SECT_TYPE);
  ++*(int*)lines;
  return line[0] == ' ' ? strdup(scratch_format("<%s>", line)) : line;
}

TEST(a_decorator_gets_one_line_at_a_time) {
  raw_dict* raw = raw_new();
  raw_enum(raw, "e", 4, ENUMERATORS({"A", 1}, {"B", 2}));
  ctf_dict_t* dict = open_raw(raw);
  ctf_dump_state_t* state = NULL;
  int lines = 0;
  assert_text(scratch_string(ctf_dump(dict, &state, CTF_SECT_TYPE, bracket_indented, &lines)),
              "0x1: (kind 8) enum e (size 0x4) (aligned at 0x4)\n<     A: 1>\n<     B: 2>");
  ck_assert_ptr_null(ctf_dump(dict, &state, CTF_SECT_TYPE, bracket_indented, &lines));
  ck_assert_int_eq(lines, 3);
}

TEST(finishing_clears_an_earlier_error) {
  ctf_dict_t* dict = open_raw(with_int());
  set_other_error(dict, 0);
  list_dump(dict, CTF_SECT_STR);
  assert_error(ctf_errno(dict), 0);
}

TEST(an_unknown_section_is_an_error) {
  ctf_dict_t* dict = open_raw(with_int());
  ctf_dump_state_t* state = NULL;
  assert_null(dict, ctf_dump(dict, &state, (ctf_sect_names_t)(CTF_SECT_STR + 1), NULL, NULL),
              ECTF_DUMPSECTUNKNOWN);
  ck_assert_ptr_null(state);
}

TEST(changing_section_midway_is_an_error) {
  ctf_dict_t* dict = open_raw(with_int());
  ctf_dump_state_t* state = NULL;
  assert_text(scratch_string(ctf_dump(dict, &state, CTF_SECT_STR, NULL, NULL)), "0x0: ");
  assert_null(dict, ctf_dump(dict, &state, CTF_SECT_TYPE, NULL, NULL), ECTF_DUMPSECTCHANGED);
  ck_assert_ptr_null(state);
}

TEST(a_parent_detached_midway_is_no_longer_cited) {
  raw_dict* child = raw_new_child();
  raw_pointer(child, 1);
  raw_typedef(child, "t", 1);
  raw_int(child, "char", 1);
  ctf_dict_t* dict = open_child(child, with_int());
  ctf_dump_state_t* state = NULL;
  assert_contains(scratch_string(ctf_dump(dict, &state, CTF_SECT_TYPE, NULL, NULL)), INT_TEXT);
  ck_assert_int_eq(ctf_import(dict, NULL), 0);
  assert_contains(scratch_string(ctf_dump(dict, &state, CTF_SECT_TYPE, NULL, NULL)),
                  "0x80000003: (kind 1) char");
  ck_assert_ptr_null(ctf_dump(dict, &state, CTF_SECT_TYPE, NULL, NULL));
}

TEST_EACH(an_oversized_item_is_left_out_and_the_limit_named, 2) {
  enum { COUNT = 200, NAME_BYTES = 1000000 };
  raw_dict* raw = with_int();
  raw_force_name(raw, "long", raw_name(raw, scratch_format("%0*d", NAME_BYTES, 0)));
  raw_member members[COUNT];
  ctf_id_t type = 1;
  for (int i = 0; i < COUNT; i++) {
    members[i] = (raw_member){row ? "short" : "long", 1, 0};
    if (row == 1)
      type = raw_typedef(hidden(raw), "long", type);
  }
  raw_union(raw, "u", 4, members, COUNT);
  raw_variable(raw, "v", type);
  ctf_dict_t* dict = open_raw(raw);
  assert_text(list_dump(dict, row ? CTF_SECT_VAR : CTF_SECT_TYPE), row ? "v -> |" : INT_TEXT "\n|");
  assert_contains(list_diagnostics(dict), "limit of 134217728 bytes");
}
