/* Variables, symbols and the external string table in a link. */
#include <ctf-ext.h>

#include "linking.h"

static raw_dict* unit_with_objects(void) {
  raw_dict* unit = new_unit("a.c");
  raw_object_symbol(unit, "count", INT);
  raw_object_symbol(unit, "ratio", raw_double(unit));
  raw_function_symbol(unit, "run", raw_function(unit, INT, NULL, 0));
  return unit;
}

/* Its variable and symbol "q" is an array of that length. */
static raw_dict* unit_with_q(const char* cu_name, unsigned length) {
  raw_dict* unit = new_unit(cu_name);
  ctf_id_t array = raw_array(unit, INT, length);
  raw_variable(unit, "q", array);
  raw_object_symbol(unit, "q", array);
  return unit;
}

static byte_span shuffled_bytes(ctf_dict_t* output) {
  assert_ok(output, ctf_link_shuffle_syms(output));
  return link_bytes(output, NEVER_COMPRESS);
}

TEST_EACH(symbols_become_variables_unless_those_are_omitted, 2) {
  int flags = KEEP_SYMBOLS | (row ? CTF_LINK_OMIT_VARIABLES_SECTION : 0);
  ctf_dict_t* parent = link_member(linked(flags, UNITS(unit_with_objects())), NULL);
  assert_text(list_variables(parent), row ? "" : "count:1 ratio:2 run:3");
  assert_id(ctf_lookup_by_symbol_name(parent, "ratio"), 2);
  assert_text(list_symbols(parent, true), "run:3");
}

static int drop_ratio(ctf_dict_t* input, const char* name, ctf_id_t type, void* calls) {
  listing_add(calls, scratch_format("%s/%s:%lx", ctf_cuname(input), name, type));
  return strcmp(name, "ratio") == 0;
}

TEST_EACH(the_filter_sees_every_candidate_and_drops_only_variables, 2) {
  raw_buffer calls = {0};
  ctf_dict_t* output = output_for(UNITS(unit_with_q("q.c", 2), unit_with_objects()));
  assert_ok(output, ctf_link_set_variable_filter(output, drop_ratio, &calls));
  assert_ok(output, ctf_link(output, KEEP_SYMBOLS | (row ? CTF_LINK_OMIT_VARIABLES_SECTION : 0)));
  assert_text(listing_text(&calls), row ? "" : "q.c/q:2 q.c/q:2 a.c/count:1 a.c/ratio:2 a.c/run:3");
  assert_text(list_variables(link_member(output, NULL)), row ? "" : "count:1 q:2 run:4");
  assert_id(ctf_lookup_by_symbol_name(link_member(output, NULL), "ratio"), 3);
}

TEST(a_variable_of_unknown_type_is_skipped) {
  raw_dict* a = new_unit("a.c");
  raw_variable(a, "plain", INT);
  raw_variable(a, "vector", raw_typedef(a, "v4", raw_unknown(a, "unknown")));
  assert_text(list_variables(link_member(linked(0, UNITS(a)), NULL)), "plain:1");
}

TEST(units_of_one_name_each_get_a_child_for_their_clashing_names) {
  ctf_dict_t* output = linked(
      KEEP_SYMBOLS, UNITS(unit_with_q("t.c", 1), unit_with_q("t.c", 2), unit_with_q("t.c", 3)));
  assert_text(describe_link(output), ".ctf: int, int [1], int [2], int [3]; t.c:; t.c#0:");
  static const char* const members[] = {".ctf", "t.c", "t.c#0"};
  for (unsigned i = 0; i < COUNT_OF(members); i++) {
    ctf_dict_t* member = link_member(output, members[i]);
    assert_id(ctf_lookup_variable(member, "q"), 2 + i);
    assert_id(ctf_lookup_by_symbol_name(member, "q"), 2 + i);
  }
}

TEST(a_symbol_that_clashes_even_in_its_child_is_skipped_with_a_warning) {
  raw_dict* a = new_unit("a.c");
  for (unsigned length = 1; length <= 3; length++)
    raw_object_symbol(a, "q", raw_array(a, INT, length));
  ctf_dict_t* output = linked(KEEP_SYMBOLS, UNITS(a));
  assert_text(list_diagnostics(output), "warning: symbol q in input file 0.o found conflicting "
                                        "even when trying in per-CU dict: skipped\n");
  assert_text(list_symbols(link_member(output, "a.c"), false), "q:3");
}

TEST(a_static_link_keeps_no_symbols_but_still_writes_their_children) {
  ctf_dict_t* output =
      linked(CTF_LINK_OMIT_VARIABLES_SECTION, UNITS(unit_with_q("a.c", 1), unit_with_q("b.c", 2)));
  ctf_archive_t* archive = open_archive(shuffled_bytes(output), NULL);
  assert_text(list_symbols(open_member(archive, NULL), false), "");
  assert_text(list_symbols(open_member(archive, "b.c"), false), "");
}

TEST_EACH(a_table_is_indexed_from_three_untyped_symbols_for_each_typed_one, 5) {
  ctf_dict_t* output = linked(0, UNITS(unit_with_objects()));
  raw_symtab* symtab = raw_symtab_new();
  report_symbol(output, "ratio", STT_OBJECT, row + 1);
  for (int i = 0; i < row; i++) {
    const char* name = scratch_format("untyped%d", i);
    report_symbol(output, name, STT_OBJECT, raw_symbol(symtab, name, STT_OBJECT));
  }
  unsigned long index = raw_symbol(symtab, "ratio", STT_OBJECT);
  byte_span bytes = shuffled_bytes(output);
  ctf_header_t header = header_of(bytes);
  ck_assert_uint_eq(header.cth_flags, CTF_F_NEWFUNCINFO | CTF_F_IDXSORTED | CTF_F_DYNSTR);
  ck_assert_uint_eq(header.cth_funcoff - header.cth_objtoff, row < 3 ? 4 * (row + 1) : 4);
  ck_assert_uint_eq(header.cth_funcidxoff - header.cth_objtidxoff, row < 3 ? 0 : 4);
  ctf_dict_t* parent = open_bytes(bytes, symtab);
  assert_id(ctf_lookup_by_symbol(parent, index), 2);
  assert_text(list_variables(parent), "count:1 run:3");
}

TEST_EACH(undefined_and_absolute_zero_symbols_do_not_count, 2) {
  ctf_dict_t* output = linked(0, UNITS(unit_with_objects()));
  ctf_link_sym_t symbol = {.st_name = "count",
                           .st_symidx = 1,
                           .st_shndx = row ? SHN_ABS : SHN_UNDEF,
                           .st_type = STT_OBJECT};
  assert_ok(output, ctf_link_add_linker_symbol(output, &symbol));
  ctf_header_t header = header_of(shuffled_bytes(output));
  ck_assert_uint_eq(header.cth_varoff, header.cth_objtoff);
}

TEST(a_symbol_reported_as_the_other_kind_is_dropped_with_a_warning) {
  ctf_dict_t* output = linked(0, UNITS(unit_with_objects()));
  report_symbol(output, "count", STT_FUNC, 10);
  assert_text(list_symbols(open_bytes(shuffled_bytes(output), NULL), false), "");
  assert_text(list_diagnostics(output),
              "warning: symbol count (a) added to CTF as a data object but is of type 2.  The "
              "symbol type lookup tables are probably corrupted\n");
}

TEST(each_version_of_a_symbol_gets_a_word_and_the_type) {
  static const char* const names[] = {"count", "count", "ratio"};
  ctf_dict_t* output = linked(0, UNITS(unit_with_objects()));
  raw_symtab* symtab = raw_symtab_new();
  for (size_t i = 0; i < COUNT_OF(names); i++)
    report_symbol(output, names[i], STT_OBJECT, raw_symbol(symtab, names[i], STT_OBJECT));
  byte_span bytes = shuffled_bytes(output);
  ck_assert_uint_eq(header_of(bytes).cth_varoff - header_of(bytes).cth_objtoff, 12);
  ctf_dict_t* parent = open_bytes(bytes, symtab);
  assert_id(ctf_lookup_by_symbol(parent, 1), INT);
  assert_id(ctf_lookup_by_symbol(parent, 2), INT);
  assert_id(ctf_lookup_by_symbol(parent, 3), 2);
}

typedef struct {
  const raw_buffer* table;
  uint32_t offset;
} string_cursor;

static const char* next_string(uint32_t* offset, void* argument) {
  string_cursor* cursor = argument;
  if (cursor->offset == cursor->table->size)
    return NULL;
  const char* text = (const char*)cursor->table->data + cursor->offset;
  *offset = cursor->offset;
  cursor->offset += strlen(text) + 1;
  return text;
}

TEST(reported_strings_are_left_out_of_parent_and_children) {
  raw_symtab* symtab = raw_symtab_new();
  ctf_link_sym_t symbol = {.st_nameidx = symtab->names.size,
                           .st_nameidx_set = 1,
                           .st_symidx = 1,
                           .st_shndx = 1,
                           .st_type = STT_OBJECT,
                           .st_value = 16};
  raw_symbol(symtab, "ratio", STT_OBJECT);
  raw_symbol(symtab, "double", STT_NOTYPE);
  raw_symbol(symtab, "field", STT_NOTYPE);
  raw_dict* b = new_unit("b.c");
  raw_struct(b, "s", 4, MEMBERS({"field", INT, 0}));
  ctf_dict_t* output = linked(0, UNITS(unit_with_objects(), b, unit_with_struct("c.c", 4)));
  assert_ok(output, ctf_link_add_strtab(output, next_string, &(string_cursor){&symtab->names, 0}));
  assert_ok(output, ctf_link_add_linker_symbol(output, &symbol));
  byte_span bytes = shuffled_bytes(output);
  ck_assert_ptr_null(memmem(bytes.data, bytes.size, "double", 6));
  ck_assert_ptr_null(memmem(bytes.data, bytes.size, "field", 5));
  ctf_archive_t* archive = open_archive(bytes, symtab);
  ctf_dict_t* parent = open_member(archive, NULL);
  assert_name(parent, ctf_lookup_by_symbol(parent, 1), "double");
  assert_text(list_members(open_member(archive, "b.c"), CHILD_ID(1), 0), "field:1@0");
}

TEST(old_function_info_is_dropped_with_a_warning) {
  raw_dict* a = unit_with_objects();
  a->flags &= ~(unsigned)CTF_F_NEWFUNCINFO;
  ctf_dict_t* output = linked(KEEP_SYMBOLS, UNITS(a));
  assert_text(list_diagnostics(output),
              "warning: linker input 0.o has CTF func info but uses an old, unreleased func info "
              "format: this func info section will be dropped.\n");
  assert_text(list_symbols(link_member(output, NULL), true), "");
}

TEST(a_warning_from_linking_joined_dicts_reaches_whoever_opens_them) {
  raw_dict* a = new_unit("a.c");
  for (unsigned length = 1; length <= 3; length++)
    raw_object_symbol(a, "q", raw_array(a, INT, length));
  const byte_span pieces[] = {raw_finish(a), raw_finish(new_unit("b.c"))};
  raw_buffer section = {0};
  for (unsigned i = 0; i < COUNT_OF(pieces); i++)
    raw_put_bytes(&section, pieces[i].data, pieces[i].size);
  open_archive((byte_span){section.data, section.size}, NULL);
  assert_contains(list_diagnostics(NULL), "warning: symbol q in input file at offset 0");
}

TEST(the_outputs_symbol_table_rules_out_entries_of_uncertain_symbols) {
  raw_dict* raw = new_unit("a.c");
  raw_object_symbol(raw, "sure", INT);
  raw_object_symbol(raw, "twice", INT);
  raw_symtab* table = raw_symtab_new();
  raw_symbol(table, "sure", STT_OBJECT);
  raw_symbol_at(table, "twice", STT_OBJECT, 1, 8);
  raw_symbol_at(table, "twice", STT_OBJECT, 1, 16);
  ctf_dict_t* output = output_for(UNITS(raw));
  assert_fails(output, ctf_ext_link_set_symbols(output, NULL, NULL, 0), EINVAL);
  assert_ok(output, ctf_ext_link_set_symbols(output, &table->symbols, &table->strings, 0));
  assert_ok(output, ctf_link(output, KEEP_SYMBOLS));
  assert_text(list_symbols(link_member(output, NULL), false),
              in_gnu_mode() ? "sure:1 twice:1" : "sure:1");
  assert_fails(output, ctf_ext_link_set_symbols(output, &table->symbols, &table->strings, 0),
               ECTF_LINKADDEDLATE);
}
