/* Headers, searches, parts and comparisons, as a program asks for them. */
#include <errno.h>

#include "btf_calls.h"

/* struct s { int x; } of that size; struct unused; struct s* current; int count */
static raw_dict* unit_of(const char* name, unsigned size) {
  raw_dict* raw = unit_with_struct(name, size);
  raw_struct(raw, "unused", 4, MEMBERS({"u", INT, 0}));
  raw_object_symbol(raw, "count", INT);
  raw_object_symbol(raw, "current", raw_pointer(raw, 2));
  return raw;
}

static ctf_ext_selection_t selecting(ctf_dict_t* const* dicts, size_t count,
                                     const char* const* name) {
  return (ctf_ext_selection_t){.size = sizeof(ctf_ext_selection_t),
                               .dicts = dicts,
                               .dict_count = count,
                               .names = name,
                               .name_count = name != NULL};
}

#define NAME(text) (&(const char*){text})

static int add_item(const ctf_ext_item_t* item, void* list) {
  const char** text = list;
  *text = scratch_format("%s%s%s/%zu; ", *text, item->declaration, item->is_exported ? "!" : "",
                         item->file_count);
  return 0;
}

static const char* found(const ctf_ext_selection_t* selection, const ctf_ext_query_t* query) {
  const char* text = "";
  ck_assert_int_eq(ctf_ext_search(selection, query, add_item, &text, NULL), 0);
  return text;
}

static int add_cause(const ctf_ext_cause_t* cause, void* list) {
  const char** text = list;
  *text = scratch_format("%s%s %s %d: %s, by %zu; ", *text, cause->kind, cause->name, cause->effect,
                         cause->changes[0].text, cause->reach);
  return 0;
}

static int stop_at_item(const ctf_ext_item_t* item, void* count) {
  return item != NULL && ++*(int*)count == 2 ? 7 : 0;
}

TEST(a_definition_has_the_layout) {
  ctf_dict_t* dict = open_raw(unit_of("a.c", 8));
  assert_text(scratch_string(ctf_ext_type_definition(dict, 3, NULL, NULL)),
              "struct unused {\n  int u; /* offset 0, size 4 */\n}; /* size 4, align 4 */\n");
  assert_text(scratch_string(ctf_ext_type_definition(dict, INT, "count", NULL)),
              "int count; /* size 4, align 4 */\n");
  assert_null(dict, ctf_ext_type_definition(dict, NO_SUCH_ID, NULL, NULL), ECTF_BADID);
  const ctf_ext_source_options_t unknown = {.size = sizeof unknown, .flags = 0x100};
  assert_null(dict, ctf_ext_type_definition(dict, INT, NULL, &unknown), EINVAL);
}

TEST(a_header_has_what_is_selected) {
  ctf_dict_t* dicts[] = {open_raw(unit_of("a.c", 4)), open_raw(unit_of("b.c", 8))};
  ctf_ext_selection_t selection = selecting(dicts, 2, NAME("struct s"));
  const char* header = scratch_string(ctf_ext_header(&selection, NULL, NULL));
  assert_contains(header, "struct s___2 {");
  ck_assert_ptr_null(strstr(header, "unused"));

  unsigned char is_found[2] = {0};
  selection.names = (const char* const[]){"absent", "cur*"};
  selection.name_count = 2;
  selection.is_found = is_found;
  int error = 0;
  ck_assert_ptr_null(ctf_ext_header(&selection, NULL, &error));
  assert_error(error, ECTF_NOTYPE);
  ck_assert(!is_found[0] && is_found[1]);
  assert_contains(list_diagnostics(NULL), "'absent'");
}

TEST(a_search_joins_equal_definitions) {
  ctf_dict_t* dicts[] = {open_raw(unit_of("a.c", 4)), open_raw(unit_of("b.c", 8))};
  ctf_ext_selection_t all = selecting(dicts, 2, NULL);
  assert_text(
      found(&all, NULL),
      "int count!/2; struct s *current!/2; int/2; struct s/1; struct s/1; struct unused/2; ");
  assert_text(found(&all, &(ctf_ext_query_t){.size = sizeof(ctf_ext_query_t), .conflicts = 1}),
              "struct s/1; struct s/1; ");
  assert_text(found(&all, &(ctf_ext_query_t){.size = sizeof(ctf_ext_query_t), .near = "UNSUED"}),
              "struct unused/2; ");
  all.symbols =
      (ctf_ext_symbol_t[]){{"count", CTF_EXT_SCOPE_GLOBAL}, {"current", CTF_EXT_SCOPE_EXPORTED}};
  all.symbol_count = 2;
  all.exported = 1;
  assert_text(found(&all, NULL), "struct s *current!/2; ");
  int count = 0;
  all = selecting(dicts, 1, NULL);
  ck_assert_int_eq(ctf_ext_search(&all, NULL, stop_at_item, &count, NULL), 7);
  ck_assert_int_eq(count, 2);
}

TEST(a_part_has_what_it_reaches) {
  ctf_dict_t* dict = open_raw(unit_of("a.c", 4));
  ctf_ext_selection_t selection = selecting(&dict, 1, NAME("current"));
  ctf_dict_t* part = keep_dict(ctf_ext_merge_selection(&selection, NULL));
  assert_size(part, "struct s", 4);
  assert_not_found(part, "struct unused");
  assert_name(part, ctf_lookup_by_symbol_name(part, "current"), "struct s *");
  assert_id(ctf_lookup_by_symbol_name(part, "count"), CTF_ERR);

  ctf_dict_t* output = output_for(UNITS(unit_of("a.c", 4)));
  assert_fails(output, ctf_ext_link_set_selection(output, &selection), EINVAL);
  selection = selecting(NULL, 0, selection.names);
  assert_ok(output, ctf_ext_link_set_selection(output, &selection));
  assert_ok(output, ctf_link(output, KEEP_SYMBOLS));
  assert_text(describe_link(output), ".ctf: int, struct s, struct s *");
  assert_fails(output, ctf_ext_link_set_selection(output, &selection), ECTF_LINKADDEDLATE);
}

TEST(a_part_of_a_module_has_its_bases_types) {
  const raw_btf* kernel = btf_kernel();
  ctf_dict_t* module = open_split(btf_module(kernel), open_btf(kernel));
  ctf_ext_selection_t selection = selecting(&module, 1, NULL);
  selection.exported = 1;
  ctf_dict_t* part = keep_dict(ctf_ext_merge_selection(&selection, NULL));
  ck_assert_int_gt(ctf_type_size(part, ctf_lookup_by_name(part, "struct node")), 0);
  assert_not_found(part, "union either");
  assert_declaration(part, ctf_ext_lookup_by_kind(part, CTF_EXT_K_FUNC_LINKAGE, "probe"), "probe",
                     "void probe(struct device *device)");
  assert_fails(part, ctf_ext_lookup_by_kind(part, CTF_EXT_K_FUNC_LINKAGE, "walk"), ECTF_NOTYPE);
}

TEST(a_comparison_gives_causes) {
  ctf_dict_t* dicts[] = {open_raw(unit_of("a.c", 4)), open_raw(unit_of("b.c", 8))};
  const ctf_ext_selection_t before = selecting(&dicts[0], 1, NULL);
  const ctf_ext_selection_t after = selecting(&dicts[1], 1, NULL);
  const char* text = "";
  ck_assert_int_eq(ctf_ext_diff(&before, &before, NULL, add_cause, &text, NULL), 0);
  ck_assert_int_eq(ctf_ext_diff(&before, &after, NULL, add_cause, &text, NULL), 0);
  assert_text(text, "struct s 2: size changed from 4 to 8 bytes, by 1; ");
}

TEST(bad_selections_are_refused) {
  ctf_dict_t* dicts[] = {new_dict(), NULL};
  const ctf_ext_selection_t good = selecting(dicts, 1, NULL);
  const ctf_ext_selection_t bad[] = {
      selecting(dicts, 0, NULL),
      selecting(dicts, 2, NULL),
      selecting(dicts, 1, NAME(NULL)),
      {0},
      {sizeof good, dicts, 1, .symbols = &(ctf_ext_symbol_t){"a", 9}, .symbol_count = 1}};
  for (size_t at = 0; at <= COUNT_OF(bad); at++) {
    const ctf_ext_selection_t* selection = at < COUNT_OF(bad) ? &bad[at] : NULL;
    int errors[4] = {0};
    ck_assert_ptr_null(ctf_ext_header(selection, NULL, &errors[0]));
    ck_assert_ptr_null(ctf_ext_merge_selection(selection, &errors[1]));
    ck_assert_int_eq(ctf_ext_search(selection, NULL, add_item, NULL, &errors[2]), -1);
    ck_assert_int_eq(ctf_ext_diff(&good, selection, NULL, add_cause, NULL, &errors[3]), -1);
    for (size_t call = 0; call < COUNT_OF(errors); call++)
      assert_error(errors[call], EINVAL);
  }
  ck_assert_int_eq(ctf_ext_search(&good, NULL, NULL, NULL, NULL), -1);
}
