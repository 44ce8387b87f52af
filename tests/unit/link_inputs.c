/* What a link accepts as input, how it fails, and the state that it leaves the output in. */
#include "linking.h"

TEST_EACH(a_link_of_nothing_writes_an_empty_dict, 2) {
  ctf_dict_t* output = new_dict();
  if (row == 1)
    assert_ok(output, ctf_link(output, 0));
  assert_text(describe_link(output), ".ctf:");
}

TEST(a_second_link_keeps_the_result) {
  ctf_dict_t* output = linked(0, UNITS(unit_with_struct("a.c", 4), unit_with_struct("b.c", 8)));
  byte_span first = link_bytes(output, NEVER_COMPRESS);
  assert_ok(output, ctf_link(output, 0));
  assert_same_bytes(first, link_bytes(output, NEVER_COMPRESS));
}

TEST(nameless_and_late_inputs_are_refused_and_stay_the_callers) {
  ctf_archive_t* input = open_archive(raw_finish(new_unit("b.c")), NULL);
  ctf_dict_t* output = output_for(UNITS(new_unit("a.c")));
  assert_fails(output, ctf_link_add_ctf(output, input, NULL), EINVAL);
  assert_ok(output, ctf_link(output, 0));
  assert_error(ctf_errno(output), 0);
  assert_fails(output, ctf_link_add_ctf(output, input, "b.o"), ECTF_LINKADDEDLATE);
}

TEST(two_inputs_of_one_name_are_both_linked) {
  ctf_dict_t* output = output_for(UNITS(unit_with_struct("a.c", 4)));
  add_input(output, raw_finish(unit_with_struct("b.c", 8)), "0.o");
  assert_ok(output, ctf_link_add_cu_mapping(output, "0.o#1", "m"));
  assert_ok(output, ctf_link(output, 0));
  assert_text(describe_link(output), ".ctf: int; a.c: struct s; m: struct s");
}

TEST(inputs_are_opened_by_name_and_skipped_without_ctf) {
  raw_elf_contents elf = {.elf_class = raw_elf_class_at(0)};
  const char* without = scratch_file(raw_elf(elf));
  elf.ctf = raw_finish(unit_with_struct("a.c", 4));
  ctf_dict_t* output = new_dict();
  assert_ok(output, ctf_link_add_ctf(output, NULL, without));
  assert_ok(output, ctf_link_add_ctf(output, NULL, scratch_file(raw_elf(elf))));
  assert_ok(output, ctf_link(output, 0));
  assert_text(describe_link(output), ".ctf: int, struct s");
}

TEST(a_missing_file_fails_the_link) {
  ctf_dict_t* output = output_for(UNITS(new_unit("a.c")));
  assert_ok(output, ctf_link_add_ctf(output, NULL, DATA_DIR "/absent.o"));
  assert_refused(output, ctf_link(output, 0), ENOENT);
  assert_contains(list_diagnostics(output), "opening CTF " DATA_DIR "/absent.o failed");
}

static byte_span link_in_format(raw_dict* unit) {
  raw_int(unit, "int", 4);
  ctf_id_t choice = raw_enum(unit, "e", 4, ENUMERATORS({"A", -2}));
  ctf_id_t array = raw_array(unit, choice, 3);
  ctf_id_t record = raw_struct(unit, "s", 16, MEMBERS({"x", INT, 0}, {"y", array, 32}));
  raw_variable(unit, "v", raw_function(unit, raw_pointer(unit, record), ARGUMENTS(INT, 0)));
  return link_bytes(linked(0, UNITS(unit, unit_with_struct("b.c", 4))), NEVER_COMPRESS);
}

TEST_EACH(the_inputs_version_and_byte_order_leave_no_trace, RAW_FORMAT_COUNT) {
  assert_same_bytes(link_in_format(raw_new_as(raw_format_at(row))), link_in_format(raw_new()));
}

TEST(an_old_producers_archive_links) {
  ctf_dict_t* output = new_dict();
  assert_ok(output, ctf_link_add_ctf(output, NULL, DATA_DIR "/old-gnu/byte3.ctfa"));
  assert_ok(output, ctf_link(output, 0));
  assert_size(output, "struct plugin", 40);
  assert_size(output, "struct large", 70004);
  assert_name(output, ctf_lookup_variable(output, "first_plugin"), "struct plugin");
}

TEST(a_linked_archive_links_again) {
  ctf_dict_t* first = linked(0, UNITS(unit_with_struct("a.c", 4), unit_with_struct("b.c", 8)));
  ctf_dict_t* output = output_for(UNITS(unit_with_struct("c.c", 12)));
  add_input(output, link_bytes(first, 0), "partial.o");
  assert_ok(output, ctf_link(output, 0));
  assert_text(describe_link(output), ".ctf: int; a.c: struct s; b.c: struct s; c.c: struct s");
  assert_size(link_member(output, "b.c"), "struct s", 8);
}

TEST(a_childs_symbol_takes_along_a_parent_type_that_has_become_conflicted) {
  raw_dict* child = raw_new_child();
  child->cu_name = raw_name(child, "a.c");
  raw_variable(child, "v", 2);
  raw_object_symbol(child, "o", 2);
  byte_span archive =
      raw_archive(CTF_MODEL_LP64, ARCHIVE_MEMBERS({".ctf", raw_finish(unit_with_struct(NULL, 8))},
                                                  {"a.c", raw_finish(child)}));
  ctf_dict_t* output = output_for(UNITS(unit_with_struct("b.c", 4)));
  add_input(output, archive, "partial.o");
  assert_ok(output, ctf_link(output, KEEP_SYMBOLS));
  assert_text(list_diagnostics(output), "");
  ctf_dict_t* member = link_member(output, "a.c");
  ck_assert_int_eq(ctf_type_size(member, ctf_lookup_variable(member, "v")), 8);
  ck_assert_int_eq(ctf_type_size(member, ctf_lookup_by_symbol_name(member, "o")), 8);
}

TEST_EACH(a_dict_is_compressed_once_it_reaches_the_threshold, 2) {
  ctf_dict_t* output = linked(0, UNITS(unit_with_struct("a.c", 4)));
  byte_span bytes = link_bytes(output, link_bytes(output, NEVER_COMPRESS).size + row);
  ck_assert_uint_eq(header_of(bytes).cth_flags & CTF_F_COMPRESS, row == 0 ? CTF_F_COMPRESS : 0);
  assert_size(open_bytes(bytes, NULL), "struct s", 4);
}

TEST(the_output_answers_queries_after_its_inputs_are_gone) {
  raw_dict* a = unit_with_struct("a.c", 4);
  raw_variable(a, "v", raw_pointer(a, 2));
  raw_object_symbol(a, "o", raw_enum(a, "e", 4, ENUMERATORS({"A", 7})));
  byte_span bytes = raw_finish(a);
  ctf_dict_t* output = new_dict();
  add_input(output, bytes, "a.o");
  assert_ok(output, ctf_link(output, 0));
  memset(bytes.data, 0xff, bytes.size);
  assert_text(ctf_cuname(output), "a.c");
  assert_found(output, "struct s *", 3);
  assert_id(ctf_type_pointer(output, 2), 3);
  assert_text(describe_member(output, 2, "x"), "1@0");
  assert_text(list_enumerators(output, 4), "A=7");
  assert_id(ctf_lookup_enumerator(output, "A", NULL), 4);
  assert_id(ctf_lookup_variable(output, "v"), 3);
  assert_id(ctf_lookup_by_symbol_name(output, "o"), 4);
  assert_text(list_dump(output, CTF_SECT_TYPE), list_dump(reopened(output), CTF_SECT_TYPE));
}

TEST(types_and_variables_added_before_the_link_stay) {
  raw_dict* a = unit_with_struct("a.c", 4);
  raw_variable(a, "v", 2);
  ctf_dict_t* output = output_for(UNITS(a));
  ctf_id_t own = add_struct(output, "own", TYPES(add_int(output, "long", 64)));
  assert_ok(output, ctf_add_variable(output, "v", own));
  assert_found(output, "struct own", own);
  assert_ok(output, ctf_link(output, 0));
  assert_text(describe_link(output), ".ctf: long, struct own, int, struct s; a.c:");
  assert_found(output, "struct s", 4);
  assert_text(list_members(output, 4, 0), "x:3@0");
  assert_id(ctf_lookup_variable(output, "v"), own);
  assert_id(ctf_lookup_variable(link_member(output, "a.c"), "v"), 4);
}

TEST(linked_types_are_read_only_and_earlier_snapshots_are_void) {
  ctf_dict_t* output = output_for(UNITS(unit_with_struct("a.c", 4)));
  ctf_snapshot_id_t before = ctf_snapshot(output);
  assert_ok(output, ctf_link(output, 0));
  assert_refused(output, ctf_add_member(output, 2, "y", INT), ECTF_RDONLY);
  assert_refused(output, ctf_rollback(output, before), ECTF_RDONLY);
  add_typedef(output, "later", 2);
  assert_text(describe_link(output), ".ctf: int, struct s, later");
}

static const int damage_errors[] = {ECTF_CORRUPT, ECTF_CORRUPT, ECTF_BADID,
                                    ECTF_BADID,   ECTF_BADID,   ECTF_NOPARENT};

static raw_dict* damaged_unit(size_t damage) {
  raw_dict* unit = damage_errors[damage] == ECTF_NOPARENT ? raw_new_child() : new_unit(NULL);
  unit->cu_name = raw_name(unit, "damaged.c");
  switch (damage) {
  case 0:
    raw_pointer(unit, raw_typedef(unit, "t", 3));
    break;
  case 1:
    raw_struct(unit, NULL, 8, MEMBERS({"next", 3, 0}));
    raw_pointer(unit, 2);
    break;
  case 2:
    raw_pointer(unit, NO_SUCH_ID);
    break;
  case 3:
    raw_struct(unit, "t", 4, MEMBERS({"x", NO_SUCH_ID, 0}));
    break;
  case 4:
    raw_variable(unit, "v", NO_SUCH_ID);
    break;
  default:
    raw_pointer(unit, INT);
  }
  return unit;
}

TEST_EACH(a_damaged_input_is_named_and_the_output_stays_as_it_was, 2 * COUNT_OF(damage_errors)) {
  ctf_dict_t* output = output_for(UNITS(unit_with_struct("a.c", 4), unit_with_struct("b.c", 8)));
  add_input(output, raw_finish(damaged_unit(row / 2)), "damaged.o");
  if (row % 2) {
    assert_ok(output, ctf_link_add_cu_mapping(output, "0.o", "m"));
    assert_ok(output, ctf_link_add_cu_mapping(output, "damaged.o", "m"));
  }
  add_int(output, "long", 64);
  assert_refused(output, ctf_link(output, 0), damage_errors[row / 2]);
  assert_contains(list_diagnostics(output), "damaged.");
  report_symbol(output, "v", STT_OBJECT, 1);
  assert_ok(output, ctf_link_shuffle_syms(output));
  assert_text(describe_link(output), ".ctf: long");
}
