/* ctf_ext_arc_combine and ctf_ext_queue_message, which a converter needs. */
#include "btf_calls.h"
#include "sample_program.h"

enum {
  ANNOTATED = CTF_EXT_COMBINE_ANNOTATED,
  MERGED = CTF_EXT_COMBINE_MERGED,
  LINKED = CTF_EXT_COMBINE_LINKED,
  FORMS,
  SINGLE_FORMS = LINKED
};

static ctf_archive_t* combined(const ctf_ext_program_t* program) {
  int error = 0;
  ctf_archive_t* archive = ctf_ext_arc_combine(program, &error);
  ck_assert_msg(archive != NULL, "%s\n%s", ctf_errmsg(error), list_diagnostics(NULL));
  return keep_archive(archive);
}

static ctf_dict_t* first_dict(const sample_program* sample) {
  return open_member(combined(&sample->program), NULL);
}

static int error_of(const ctf_ext_program_t* program) {
  int error = 0;
  ctf_archive_t* archive = ctf_ext_arc_combine(program, &error);
  ctf_close(archive);
  return archive != NULL ? 0 : error;
}

/* "name/size" */
static const char* describe(ctf_dict_t* dict, ctf_id_t type) {
  if (type == CTF_ERR)
    return ctf_errmsg(ctf_errno(dict));
  return scratch_format("%s/%zd", scratch_string(ctf_type_aname(dict, type)),
                        ctf_type_size(dict, type));
}

#define assert_symbol(dict, index, expected)                                                       \
  assert_text(describe(dict, ctf_lookup_by_symbol(dict, index)), expected)

static byte_span written_as(ctf_dict_t* dict, int format) {
  const ctf_ext_write_options_t options = {.size = sizeof options, .format = format};
  byte_span bytes = {NULL, 0};
  bytes.data = scratch_defer(free, ctf_ext_write(dict, &options, &bytes.size));
  ck_assert_msg(bytes.data != NULL, "%s", list_diagnostics(dict));
  return bytes;
}

/* ---- The three forms ---- */

TEST_EACH(a_merge_is_one_dict_in_which_the_commonest_definition_is_root, SINGLE_FORMS) {
  ctf_archive_t* archive = combined(&new_sample_program(row)->program);
  assert_text(list_archive(archive, false), ".ctf");
  ctf_dict_t* dict = open_member(archive, NULL);
  ck_assert_int_eq(ctf_ext_format(dict),
                   row == ANNOTATED ? CTF_EXT_FORMAT_BTF : CTF_EXT_FORMAT_GNU_V3);
  assert_text(list_types(dict, true), "1 2 3 4 5 6 {7} 8 9");
  assert_size(dict, "struct s", 4);
  assert_text(list_members(dict, 7, 0), "a:1@0 b:1@32");
  assert_size(dict, "long", 8);
  assert_text(list_diagnostics(NULL), "");
}

TEST(a_link_gives_rivals_to_the_children_of_their_units) {
  ctf_archive_t* archive = combined(&new_sample_program(LINKED)->program);
  assert_text(list_archive(archive, false), ".ctf a.c b.c c.c");
  ctf_dict_t* parent = open_member(archive, NULL);
  ck_assert_int_eq(ctf_ext_format(parent), CTF_EXT_FORMAT_GNU_V3);
  assert_size(open_member(archive, "a.c"), "struct s", 4);
  assert_size(parent, "long", 8);
  assert_size(open_member(archive, "b.c"), "struct s", 8);
}

TEST_EACH(a_function_type_is_kept_only_if_something_has_it, 2 * SINGLE_FORMS) {
  const bool is_cited = row / SINGLE_FORMS;
  raw_dict* raw = new_unit("a.c");
  const ctf_id_t function = raw_function(raw, INT, ARGUMENTS(INT));
  raw_pointer(raw, is_cited ? function : INT);
  sample_program* sample = new_sample_program(row % SINGLE_FORMS);
  sample->units[0] = unit_of(raw, "a.c");
  sample->program.unit_count = 1;
  sample->program.declaration_count = sample->program.section_count = 0;
  assert_text(list_types(first_dict(sample), true), is_cited ? "1 2 3" : "1 2");
}

TEST_EACH(a_unit_needs_no_name_and_no_types, FORMS) {
  sample_program* sample = new_sample_program(row);
  sample->units[1].name = NULL;
  sample->units[2] = (ctf_ext_unit_t){0};
  assert_size(first_dict(sample), "counter_t", 4);
}

TEST_EACH(records_need_no_alignment, FORMS) {
  sample_program* sample = new_sample_program(row);
  const byte_span expected = written(first_dict(sample));
  sample->units[0].types =
      scratch_copy(sample->units[0].types, sample->units[0].types_size, 1).data;
  assert_same_bytes(written(first_dict(sample)), expected);
}

TEST_EACH(the_result_is_the_targets, RAW_ELF_CLASS_COUNT* FORMS) {
  const raw_elf_class elf_class = raw_elf_class_at(row / FORMS);
  sample_program* sample = sample_program_as(row % FORMS, elf_class);
  ctf_dict_t* dict = first_dict(sample);
  ck_assert_int_eq(ctf_getmodel(dict), sample->program.model);
  ck_assert_int_eq(ctf_ext_model_is_known(dict), 1);
  if (row % FORMS != LINKED)
    ck_assert_int_eq(ctf_ext_byte_order(dict), sample->program.byte_order);
  assert_size(dict, "struct s *", elf_class.is_64_bit ? 8 : 4);
  assert_symbol(dict, SYMBOL_RENAMED, "counter_t/4");
}

TEST_EACH(the_machine_decides_alignments, 2 * FORMS) {
  const bool is_i386 = row / FORMS;
  sample_program* sample = sample_program_as(row % FORMS, (raw_elf_class){false, !is_i386});
  ctf_dict_t* dict = first_dict(sample);
  ck_assert_int_eq(ctf_type_align(dict, ctf_lookup_by_name(dict, "enum wide")), is_i386 ? 4 : 8);
}

/* ---- Symbols and variables ---- */

TEST_EACH(a_merge_gives_each_symbol_exactly_its_type, RAW_ELF_CLASS_COUNT* SINGLE_FORMS) {
  const raw_elf_class elf_class = raw_elf_class_at(row / SINGLE_FORMS);
  ctf_dict_t* dict = first_dict(sample_program_as(row % SINGLE_FORMS, elf_class));
  assert_symbol(dict, SYMBOL_WALK, "int (*) (struct s *, int)/0");
  assert_id(ctf_lookup_by_symbol(dict, SYMBOL_ALIAS), ctf_lookup_by_symbol(dict, SYMBOL_WALK));
  assert_symbol(dict, SYMBOL_A_STATE, "struct s/4");
  assert_symbol(dict, SYMBOL_B_STATE, "struct s/8");
  assert_symbol(dict, SYMBOL_LOCAL, elf_class.is_64_bit ? "long/8" : "long/4");
  assert_fails(dict, ctf_lookup_by_symbol(dict, SYMBOL_UNTYPED), ECTF_NOTYPEDAT);
}

TEST_EACH(the_order_of_declarations_does_not_matter_to_symbols, SINGLE_FORMS) {
  sample_program* sample = new_sample_program(row);
  sample->declarations[SYMBOL_A_STATE - 1].symbol = SYMBOL_B_STATE;
  sample->declarations[SYMBOL_B_STATE - 1].symbol = SYMBOL_A_STATE;
  ctf_dict_t* dict = first_dict(sample);
  assert_symbol(dict, SYMBOL_A_STATE, "struct s/8");
  assert_symbol(dict, SYMBOL_B_STATE, "struct s/4");
}

TEST_EACH(an_undeclared_namesake_has_no_type, FORMS) {
  sample_program* sample = new_sample_program(row);
  sample->declarations[SYMBOL_A_STATE - 1] =
      sample->declarations[--sample->program.declaration_count];
  ctf_id_t type = 0;
  int error = 0;
  ck_assert_ptr_null(
      ctf_arc_lookup_symbol(combined(&sample->program), SYMBOL_A_STATE, &type, &error));
}

TEST_EACH(declarations_of_one_symbol_must_agree, 2 * SINGLE_FORMS) {
  const bool agree = row / SINGLE_FORMS;
  sample_program* sample = new_sample_program(row % SINGLE_FORMS);
  ctf_ext_declaration_t* second = &sample->declarations[SYMBOL_B_STATE - 1];
  second->symbol = SYMBOL_A_STATE;
  second->unit = agree ? 2 : 1;
  ctf_dict_t* dict = first_dict(sample);
  assert_symbol(dict, SYMBOL_A_STATE, agree ? "struct s/4" : ctf_errmsg(ECTF_NOTYPEDAT));
  ck_assert_int_eq(strstr(list_diagnostics(NULL), "warning: ") == NULL, agree);
}

TEST(a_link_gives_namesakes_their_own_types_or_none) {
  ctf_archive_t* archive = combined(&new_sample_program(LINKED)->program);
  for (int index = SYMBOL_A_STATE; index <= SYMBOL_B_STATE; index++) {
    ctf_id_t type = 0;
    int error = 0;
    ctf_dict_t* dict = ctf_arc_lookup_symbol(archive, index, &type, &error);
    if (dict == NULL)
      assert_error(error, ECTF_NOTYPEDAT);
    else
      assert_text(describe(keep_dict(dict), type),
                  index == SYMBOL_A_STATE ? "struct s/4" : "struct s/8");
  }
}

TEST_EACH(a_variable_and_its_symbol_have_names_of_their_own, 2 * FORMS) {
  sample_program* sample = new_sample_program(row % FORMS);
  if (row >= FORMS) {
    sample->program.symbols = sample->program.strings = NULL;
    for (size_t i = 0; i < COUNT_OF(sample->declarations); i++)
      sample->declarations[i].symbol = 0;
  }
  ctf_dict_t* dict = first_dict(sample);
  assert_text(describe(dict, ctf_lookup_variable(dict, "source_name")), "counter_t/4");
  assert_text(describe(dict, ctf_lookup_by_symbol_name(dict, "renamed")), "counter_t/4");
  assert_text(describe(dict, ctf_lookup_by_symbol_name(dict, "walk")),
              "int (*) (struct s *, int)/0");
  /* A link makes every symbol a variable too. */
  if (row % FORMS != LINKED)
    assert_fails(dict, ctf_lookup_variable(dict, "walk"), ECTF_NOTYPEDAT);
  assert_fails(dict, ctf_lookup_by_symbol_name(dict, "source_name"), ECTF_NOTYPEDAT);
}

/* ---- Details ---- */

TEST(an_annotated_dict_has_the_details) {
  ctf_dict_t* dict = first_dict(new_sample_program(ANNOTATED));
  const ctf_id_t wide = ctf_lookup_by_name(dict, "enum wide");
  assert_text(list_whole_enumerators(dict, wide), "SMALL=1 HUGE=1099511627776");
  assert_text(list_enumerators(dict, wide), "SMALL=1");
  ck_assert_int_eq(ctf_ext_enum_unsigned(dict, wide), 0);
  assert_text(list_tags(dict, ctf_lookup_by_name(dict, "counter_t")), "decl:guarded@-1");
  assert_text(list_tags(dict, ctf_lookup_by_name(dict, "struct s *")), "type:user@-1");
  const ctf_id_t walk = ctf_ext_lookup_by_kind(dict, CTF_EXT_K_FUNC_LINKAGE, "walk");
  assert_text(list_tags(dict, walk), "decl:hot@1 decl:kfunc@-1");
  const char* names[2];
  assert_ok(dict, ctf_ext_func_arg_names(dict, walk, 2, names));
  assert_text(names[0], "from");
  assert_text(names[1], "count");
}

TEST(an_annotated_dict_has_the_declarations_and_sections) {
  ctf_dict_t* dict = first_dict(new_sample_program(ANNOTATED));
  assert_text(list_annotations(dict, CTF_EXT_K_FUNC_LINKAGE), "a:walk b:alias 10:outside");
  assert_text(list_annotations(dict, CTF_EXT_K_VAR), "c:state d:state e:renamed f:local");
  assert_text(list_annotations(dict, CTF_EXT_K_DATASEC), "11:.data 12:.tdata");
  ck_assert_int_eq(ctf_ext_type_linkage(dict, 0xa), CTF_EXT_LINKAGE_GLOBAL);
  ck_assert_int_eq(ctf_ext_type_linkage(dict, 0xc), CTF_EXT_LINKAGE_STATIC);
  ck_assert_int_eq(ctf_ext_type_linkage(dict, 0x10), CTF_EXT_LINKAGE_EXTERN);
  assert_text(list_entries(dict, 0x11), "e@0+4 d@8+8 c@16+4");
}

TEST_EACH(the_other_forms_have_no_details, 2) {
  ctf_dict_t* dict = first_dict(new_sample_program(row == 0 ? MERGED : LINKED));
  assert_text(list_whole_enumerators(dict, ctf_lookup_by_name(dict, "enum wide")), "SMALL=1");
  assert_text(list_tags(dict, ctf_lookup_by_name(dict, "counter_t")), "");
  assert_text(list_annotations(dict, 0), "");
}

TEST_EACH(details_are_part_of_a_type_only_where_they_are_kept, SINGLE_FORMS) {
  sample_program* sample = new_sample_program(row);
  sample->units[2] = sample->units[0];
  sample->units[2].details = &sample->details[DETAIL_SMALL];
  sample->units[2].detail_count = DETAIL_FROM - DETAIL_SMALL;
  ctf_dict_t* dict = first_dict(sample);
  int pointers = 0;
  ctf_next_t* next = NULL;
  for (ctf_id_t type; (type = ctf_type_next(dict, &next, NULL, 1)) != CTF_ERR;)
    pointers += ctf_type_kind(dict, type) == CTF_K_POINTER;
  ck_assert_int_eq(pointers, row == ANNOTATED ? 2 : 1);
}

/* ---- Writing ---- */

TEST(the_records_of_its_btf) {
  ctf_dict_t* dict = first_dict(new_sample_program(ANNOTATED));
  assert_text(btf_text(as_btf(dict, CTF_EXT_KERNEL_IGNORE, NULL)),
              "1 INT int 4 1/0/32\n"
              "2 STRUCT s 4 a:1@0\n"
              "3 PTR 10\n"
              "4 ENUM64* wide 8 SMALL=1 HUGE=1099511627776\n"
              "5 TYPEDEF counter_t 1\n"
              "6 PROTO 1 from:3 count:1\n"
              "7 STRUCT s 8 a:1@0 b:1@32\n"
              "8 INT long 8 1/0/64\n"
              "9 PROTO 8\n"
              "10 TYPE_TAG user 2\n"
              "11 DECL_TAG guarded 5 -1\n"
              "12 FUNC walk 6 1\n"
              "13 DECL_TAG hot 12 1\n"
              "14 DECL_TAG kfunc 12 -1\n"
              "15 FUNC alias 6 1\n"
              "16 VAR state 2 0\n"
              "17 VAR state 7 0\n"
              "18 VAR renamed 5 1\n"
              "19 VAR local 8 1\n"
              "20 FUNC outside 9 2\n"
              "21 DATASEC .data 24 18@0+4 17@8+8 16@16+4\n"
              "22 DATASEC .tdata 8 19@0+8\n");
}

TEST_EACH(every_form_is_written_in_every_format, (CTF_EXT_FORMAT_BTF + 1) * FORMS) {
  const int format = row / FORMS;
  const sample_program* sample = new_sample_program(row % FORMS);
  const raw_symtab table = {.symbols = sample->symbols, .strings = sample->strings};
  ctf_dict_t* dict = open_bytes(written_as(first_dict(sample), format), &table);
  ck_assert_int_eq(ctf_ext_format(dict), format);
  assert_size(dict, "enum wide", 8);
  assert_symbol(dict, SYMBOL_WALK, "int (*) (struct s *, int)/0");
  assert_symbol(dict, SYMBOL_RENAMED, "counter_t/4");
}

/* Sun's formats know symbols by position, so they can tell namesakes apart. */
TEST_EACH(namesakes_keep_their_types_when_written, 2 * SINGLE_FORMS) {
  const int format = row / SINGLE_FORMS ? CTF_EXT_FORMAT_SUN_V2 : CTF_EXT_FORMAT_FREEBSD_V3;
  const sample_program* sample = new_sample_program(row % SINGLE_FORMS);
  const raw_symtab table = {.symbols = sample->symbols, .strings = sample->strings};
  ctf_dict_t* dict = open_bytes(written_as(first_dict(sample), format), &table);
  assert_symbol(dict, SYMBOL_A_STATE, "struct s/4");
  assert_symbol(dict, SYMBOL_B_STATE, "struct s/8");
}

/* ---- Ownership ---- */

static void scribble(const void* data, size_t size) {
  if (data != NULL)
    memset((void*)data, 'x', size);
}

static void scribble_text(const char* text) { scribble(text, text != NULL ? strlen(text) : 0); }

static void scribble_over(sample_program* sample) {
  for (const ctf_ext_unit_t* unit = sample->units; unit < sample->units + 3; unit++) {
    scribble_text(unit->name);
    scribble(unit->types, unit->types_size);
    scribble(unit->strings, unit->strings_size);
    scribble(unit->more_strings, unit->more_strings_size);
  }
  for (size_t i = 0; i < COUNT_OF(sample->declarations); i++) {
    scribble_text(sample->declarations[i].name);
    scribble_text(sample->declarations[i].variable);
  }
  for (size_t i = 0; i < COUNT_OF(sample->sections); i++)
    scribble_text(sample->sections[i].name);
  scribble(sample->symbols.cts_data, sample->symbols.cts_size);
  scribble(sample->strings.cts_data, sample->strings.cts_size);
  scribble(sample, sizeof *sample);
}

TEST_EACH(the_result_needs_none_of_the_callers_memory, FORMS) {
  ctf_archive_t* expected = combined(&new_sample_program(row)->program);
  sample_program* sample = new_sample_program(row);
  ctf_archive_t* archive = combined(&sample->program);
  scribble_over(sample);
  assert_text(list_archive(archive, false), list_archive(expected, false));
  ctf_dict_t* dict = open_member(archive, NULL);
  assert_symbol(dict, SYMBOL_RENAMED, "counter_t/4");
  for (int format = 0; ctf_ext_format_info(format) != NULL; format++)
    assert_same_bytes(written_as(dict, format), written_as(open_member(expected, NULL), format));
  if (row == LINKED)
    assert_same_bytes(written(open_member(archive, "b.c")), written(open_member(expected, "b.c")));
}

TEST_EACH(a_dict_outlives_its_archive, FORMS) {
  ctf_archive_t* archive = ctf_ext_arc_combine(&new_sample_program(row)->program, NULL);
  ctf_dict_t* dict = open_member(archive, NULL);
  ctf_close(archive);
  assert_symbol(dict, SYMBOL_RENAMED, "counter_t/4");
}

/* ---- Refusals ---- */

TEST(there_must_be_a_program) {
  assert_error(error_of(NULL), EINVAL);
  ck_assert_ptr_null(ctf_ext_arc_combine(NULL, NULL));
}

TEST(an_earlier_releases_program_lacks_the_last_fields) {
  sample_program* sample = new_sample_program(MERGED);
  const size_t size = sample->program.size = offsetof(ctf_ext_program_t, declarations);
  ctf_dict_t* dict = open_member(combined((void*)scratch_copy(sample, size, 0).data), NULL);
  assert_size(dict, "counter_t", 4);
  assert_text(list_variables(dict), "");
}

TEST(a_later_releases_program_must_leave_its_new_fields_zero) {
  struct {
    ctf_ext_program_t program;
    size_t more;
  } later = {new_sample_program(MERGED)->program, 0};
  later.program.size = sizeof later;
  assert_error(error_of(&later.program), 0);
  later.more = 1;
  assert_error(error_of(&later.program), EINVAL);
}

/* Every form refuses the sample after that change. */
#define INVALID(name, change)                                                                      \
  TEST_EACH(name, FORMS) {                                                                         \
    sample_program* s = new_sample_program(row);                                                   \
    change;                                                                                        \
    assert_error(error_of(&s->program), EINVAL);                                                   \
  }

INVALID(a_size_of_zero, s->program.size = 0)
INVALID(a_negative_form, s->program.form = -1)
INVALID(an_unknown_form, s->program.form = CTF_EXT_COMBINE_SEPARATED + 1)
INVALID(no_model, s->program.model = 0)
INVALID(an_unknown_model, s->program.model = CTF_MODEL_LP64 + 1)
INVALID(an_unknown_byte_order, s->program.byte_order = CTF_EXT_ORDER_BIG + 1)
INVALID(no_units, s->program.unit_count = 0)
INVALID(null_units, s->program.units = NULL)
INVALID(null_declarations, s->program.declarations = NULL)
INVALID(null_sections, s->program.sections = NULL)
INVALID(symbols_without_strings, s->program.strings = NULL)
INVALID(null_records, s->units[1].types = NULL)
INVALID(null_strings, s->units[1].strings = NULL)
INVALID(null_further_strings, s->units[1].more_strings = NULL)
INVALID(more_strings_than_a_name_can_reach, s->units[1].strings_size = 0x80000000U)
INVALID(a_section_without_a_name, s->sections[1].name = NULL)
INVALID(a_declaration_without_a_name, s->declarations[1].name = NULL)
INVALID(a_declaration_with_an_empty_name, s->declarations[1].name = "")
INVALID(a_declaration_past_the_units, s->declarations[1].unit = 3)
INVALID(a_declaration_of_type_zero, s->declarations[1].type = 0)
INVALID(a_declaration_past_the_types, s->declarations[1].type = A_TYPES + 1)
INVALID(a_declaration_of_a_childs_type, s->declarations[1].type = CHILD_ID(A_WALK))
INVALID(an_unknown_linkage, s->declarations[1].linkage = CTF_EXT_LINKAGE_EXTERN + 1)
INVALID(a_declaration_past_the_symbols, s->declarations[1].symbol = SYMBOL_UNTYPED + 1)
INVALID(a_symbol_without_a_table, s->program.symbols = s->program.strings = NULL)
INVALID(a_declaration_past_the_sections, s->declarations[2].section = 3)
INVALID(null_tags, s->declarations[0].tags = NULL)
INVALID(tags_out_of_order, (s->tags[1].item = 0))
INVALID(a_tag_of_another_subject, s->tags[0].subject = CTF_EXT_DETAIL_TYPE_TAG)
INVALID(a_tag_past_the_strings, s->tags[0].name = s->units[0].strings_size)

/* Only the form that uses details looks at them. */
#define INVALID_DETAIL(name, change)                                                               \
  TEST_EACH(name, FORMS) {                                                                         \
    sample_program* s = new_sample_program(row);                                                   \
    change;                                                                                        \
    const int expected = row == ANNOTATED ? EINVAL : 0;                                            \
    assert_error(error_of(&s->program), expected);                                                 \
  }

INVALID_DETAIL(null_details, s->units[0].details = NULL)
INVALID_DETAIL(a_detail_of_type_zero, s->details[DETAIL_USER].type = 0)
INVALID_DETAIL(a_detail_past_the_types, s->details[DETAIL_COUNT].type = A_TYPES + 1)
INVALID_DETAIL(a_detail_of_a_childs_type, s->details[DETAIL_COUNT].type = CHILD_ID(A_WALK))
INVALID_DETAIL(a_detail_without_a_subject, s->details[DETAIL_USER].subject = 0)
INVALID_DETAIL(an_unknown_subject, s->details[DETAIL_USER].subject = CTF_EXT_DETAIL_DECL_TAG + 1)
INVALID_DETAIL(a_detail_past_the_items, s->details[DETAIL_COUNT].item = 2)
INVALID_DETAIL(an_item_of_a_pointer, s->details[DETAIL_USER].item = 0)
INVALID_DETAIL(a_detail_past_the_strings, s->details[DETAIL_FROM].name = s->units[0].strings_size)
INVALID_DETAIL(types_out_of_order, s->details[DETAIL_GUARDED].type = A_STRUCT)
INVALID_DETAIL(subjects_out_of_order, s->details[DETAIL_FROM].subject = CTF_EXT_DETAIL_DECL_TAG)
INVALID_DETAIL(items_out_of_order,
               (s->details[DETAIL_FROM].item = 1, s->details[DETAIL_COUNT].item = 0))
INVALID_DETAIL(two_names_for_a_parameter, s->details[DETAIL_COUNT].item = 0)
INVALID_DETAIL(a_gap_in_the_enumerators, s->details[DETAIL_HUGE].item = 2)
INVALID_DETAIL(a_sign_that_is_no_sign, s->details[DETAIL_SIGN].value = 2)
INVALID_DETAIL(the_sign_of_a_typedef, s->details[DETAIL_GUARDED].subject = CTF_EXT_DETAIL_SIGN)
INVALID_DETAIL(a_parameter_of_a_pointer, s->details[DETAIL_USER].subject = CTF_EXT_DETAIL_PARAMETER)

TEST(a_tag_past_the_parameters) {
  sample_program* sample = new_sample_program(ANNOTATED);
  sample->tags[0].item = 2;
  assert_error(error_of(&sample->program), EINVAL);
}

TEST_EACH(a_record_that_is_cut_short, FORMS) {
  sample_program* sample = new_sample_program(row);
  sample->units[2].types_size -= 4;
  assert_error(error_of(&sample->program), ECTF_CORRUPT);
  assert_contains(list_diagnostics(NULL), "error: ");
}

TEST_EACH(a_record_that_cites_no_type, FORMS) {
  raw_dict* raw = new_unit("c.c");
  raw_pointer(raw, NO_SUCH_ID);
  sample_program* sample = new_sample_program(row);
  sample->units[2] = unit_of(raw, "c.c");
  assert_error(error_of(&sample->program), ECTF_BADID);
  assert_contains(list_diagnostics(NULL), "c.c");
}

/* ---- Messages ---- */

TEST(a_message_goes_to_the_queue_that_is_named) {
  ctf_dict_t* dict = new_dict();
  ctf_ext_queue_message(dict, 0, "first");
  ctf_ext_queue_message(NULL, 1, "for the openers");
  ctf_ext_queue_message(dict, -1, "second");
  assert_text(list_diagnostics(dict), "error: first\nwarning: second\n");
  assert_text(list_diagnostics(NULL), "warning: for the openers\n");
  ck_assert_int_eq(ctf_errno(dict), 0);
}

TEST(a_message_is_copied_as_it_is) {
  char text[] = "100%s%n";
  ctf_ext_queue_message(NULL, 1, text);
  scribble_text(text);
  ctf_ext_queue_message(NULL, 1, NULL);
  assert_text(list_diagnostics(NULL), "warning: 100%s%n\n");
}
