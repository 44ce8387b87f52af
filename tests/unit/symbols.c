/* The types of ELF symbols, with and without index sections. */
#include "testing.h"

enum { INT = 1, CHAR, FUNCTION, FUNCTION_P, OTHER_FUNCTION };

static raw_dict* with_types(raw_dict* raw) {
  raw_int(raw, "int", 4);
  raw_int(raw, "char", 1);
  raw_pointer(raw, raw_function(raw, INT, ARGUMENTS(CHAR, INT)));
  raw_function(raw, CHAR, NULL, 0);
  return raw;
}

enum {
  FIRST = 1,
  RUN,
  THREAD_LOCAL,
  NAMELESS,
  UNDEFINED,
  START,
  END,
  ABSOLUTE_ZERO,
  UNTYPED,
  AT_ZERO,
  STOP,
  HOOK,
  PAST_THE_SLOTS,
  SYMBOL_COUNT
};

static raw_symtab* with_symbols(raw_symtab* symtab) {
  raw_symbol(symtab, "first", STT_OBJECT);
  raw_symbol(symtab, "run", STT_FUNC);
  raw_symbol(symtab, "thread_local", STT_TLS);
  raw_symbol(symtab, "", STT_OBJECT);
  raw_symbol_at(symtab, "undefined", STT_FUNC, SHN_UNDEF, 0);
  raw_symbol(symtab, "_START_", STT_OBJECT);
  raw_symbol(symtab, "_END_", STT_OBJECT);
  raw_symbol_at(symtab, "absolute_zero", STT_OBJECT, SHN_ABS, 0);
  raw_symbol(symtab, "untyped", STT_OBJECT);
  raw_symbol_at(symtab, "at_zero", STT_OBJECT, 1, 0);
  raw_symbol(symtab, "stop", STT_FUNC);
  raw_symbol(symtab, "hook", STT_OBJECT);
  raw_symbol(symtab, "past_the_slots", STT_OBJECT);
  return symtab;
}

static raw_symtab* sample_symtab(void) { return with_symbols(raw_symtab_new()); }

static raw_dict* unindexed(raw_dict* raw) {
  with_types(raw);
  raw_object_symbol(raw, NULL, INT);
  raw_object_symbol(raw, NULL, 0);
  raw_object_symbol(raw, NULL, CHAR);
  raw_object_symbol(raw, NULL, FUNCTION_P);
  raw_function_symbol(raw, NULL, FUNCTION);
  raw_function_symbol(raw, NULL, OTHER_FUNCTION);
  return raw;
}

static raw_dict* indexed(void) {
  raw_dict* raw = with_types(raw_new());
  raw->flags |= CTF_F_IDXSORTED;
  raw_object_symbol(raw, "first", INT);
  raw_object_symbol(raw, "thread_local", CHAR);
  raw_function_symbol(raw, "run", FUNCTION);
  raw_function_symbol(raw, "undefined", OTHER_FUNCTION);
  return raw;
}

static void check_unindexed(ctf_dict_t* dict) {
  static const ctf_id_t types[SYMBOL_COUNT] = {[FIRST] = INT,
                                               [RUN] = FUNCTION,
                                               [AT_ZERO] = CHAR,
                                               [STOP] = OTHER_FUNCTION,
                                               [HOOK] = FUNCTION_P};
  for (unsigned long i = 0; i < SYMBOL_COUNT; i++) {
    if (types[i] != 0)
      assert_id(ctf_lookup_by_symbol(dict, i), types[i]);
    else
      assert_fails(dict, ctf_lookup_by_symbol(dict, i), ECTF_NOTYPEDAT);
  }
  assert_id(ctf_lookup_by_symbol_name(dict, "stop"), OTHER_FUNCTION);
  assert_fails(dict, ctf_lookup_by_symbol_name(dict, "absent"), ECTF_NOTYPEDAT);
  assert_text(list_symbols(dict, false), "first:1 at_zero:2 hook:4");
  assert_text(list_symbols(dict, true), "run:3 stop:5");
}

TEST(unindexed_slots_follow_the_symbol_table) {
  ctf_dict_t* dict = open_bytes(raw_finish(unindexed(raw_new())), sample_symtab());
  check_unindexed(dict);
  assert_fails(dict, ctf_lookup_by_symbol(dict, SYMBOL_COUNT), EINVAL);
}

TEST_EACH(symbols_may_have_any_class_and_byte_order, 2 * RAW_ELF_CLASS_COUNT) {
  raw_elf_class elf_class = raw_elf_class_at(row / 2);
  raw_dict* raw = unindexed(raw_new_as((raw_format){.version = 4, .big_endian = row % 2 != 0}));
  raw_symtab* symtab = with_symbols(raw_symtab_new_as(elf_class));
  byte_span misaligned = scratch_copy(symtab->entries.data, symtab->entries.size, 1);
  symtab->symbols.cts_data = misaligned.data;
  ctf_dict_t* dict = open_bytes(raw_finish(raw), symtab);
  if (elf_class.big_endian != HOST_IS_BIG_ENDIAN)
    ctf_symsect_endianness(dict, !elf_class.big_endian);
  check_unindexed(dict);
}

TEST_EACH(an_archive_passes_on_the_symbol_byte_order, 2) {
  byte_span bytes = raw_finish(unindexed(raw_new()));
  if (row == 1)
    bytes = raw_archive(CTF_MODEL_LP64, ARCHIVE_MEMBERS({".ctf", bytes}));
  ctf_archive_t* archive = open_archive(
      bytes, with_symbols(raw_symtab_new_as((raw_elf_class){true, !HOST_IS_BIG_ENDIAN})));
  ctf_arc_symsect_endianness(archive, HOST_IS_BIG_ENDIAN);
  check_unindexed(open_member(archive, NULL));
}

TEST(an_index_matches_on_name_alone) {
  ctf_dict_t* dict = open_bytes(raw_finish(indexed()), sample_symtab());
  assert_id(ctf_lookup_by_symbol(dict, FIRST), INT);
  assert_id(ctf_lookup_by_symbol(dict, THREAD_LOCAL), CHAR);
  assert_id(ctf_lookup_by_symbol(dict, UNDEFINED), OTHER_FUNCTION);
  assert_fails(dict, ctf_lookup_by_symbol(dict, STOP), ECTF_NOTYPEDAT);
  assert_text(list_symbols(dict, true), "run:3 undefined:5");
}

TEST(an_index_needs_no_symbol_table_for_names) {
  ctf_dict_t* dict = open_raw(indexed());
  assert_id(ctf_lookup_by_symbol_name(dict, "run"), FUNCTION);
  assert_text(list_symbols(dict, false), "first:1 thread_local:2");
  assert_fails(dict, ctf_lookup_by_symbol_name(dict, "absent"), ECTF_NOTYPEDAT);
  assert_fails(dict, ctf_lookup_by_symbol(dict, FIRST), EINVAL);
}

TEST(unindexed_slots_are_unreachable_without_a_symbol_table) {
  ctf_dict_t* dict = open_raw(unindexed(raw_new()));
  assert_fails(dict, ctf_lookup_by_symbol(dict, FIRST), ECTF_NOSYMTAB);
  assert_fails(dict, ctf_lookup_by_symbol_name(dict, "first"), ECTF_NOTYPEDAT);
  assert_text(list_symbols(dict, false), "");
}

TEST(every_entry_of_an_unsorted_index_is_found) {
  raw_dict* raw = with_types(raw_new());
  raw_object_symbol(raw, "z_data", INT);
  raw_object_symbol(raw, "a_data", CHAR);
  static const char* const names[] = {"m", "z", "a", "q", "b"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    raw_function_symbol(raw, names[i], raw_function(raw, INT, NULL, 0));
  ctf_dict_t* dict = open_raw(raw);
  assert_id(ctf_lookup_by_symbol_name(dict, "a_data"), CHAR);
  for (size_t i = 0; i < COUNT_OF(names); i++)
    assert_id(ctf_lookup_by_symbol_name(dict, names[i]), OTHER_FUNCTION + 1 + i);
  assert_text(list_symbols(dict, true), "m:6 z:7 a:8 q:9 b:a");
}

TEST(data_is_searched_before_functions) {
  raw_dict* raw = with_types(raw_new());
  raw_object_symbol(raw, "both", INT);
  raw_function_symbol(raw, "both", FUNCTION);
  assert_id(ctf_lookup_by_symbol_name(open_raw(raw), "both"), INT);
}

TEST(the_two_sections_are_indexed_independently) {
  raw_dict* raw = with_types(raw_new());
  raw_object_symbol(raw, "hook", FUNCTION_P);
  raw_function_symbol(raw, NULL, FUNCTION);
  ctf_dict_t* dict = open_bytes(raw_finish(raw), sample_symtab());
  assert_id(ctf_lookup_by_symbol(dict, HOOK), FUNCTION_P);
  assert_id(ctf_lookup_by_symbol(dict, RUN), FUNCTION);
  assert_fails(dict, ctf_lookup_by_symbol(dict, FIRST), ECTF_NOTYPEDAT);
}

TEST(a_nameless_symbol_has_no_type_in_an_index) {
  ctf_dict_t* dict = open_bytes(raw_finish(indexed()), sample_symtab());
  assert_fails(dict, ctf_lookup_by_symbol(dict, 0), ECTF_NOTYPEDAT);
}

TEST_EACH(old_style_function_sections_are_not_read, 2) {
  raw_dict* raw =
      unindexed(raw_new_as((raw_format){.version = 3 + row, .big_endian = HOST_IS_BIG_ENDIAN}));
  raw->flags = 0;
  ctf_dict_t* dict = open_bytes(raw_finish(raw), sample_symtab());
  assert_id(ctf_lookup_by_symbol(dict, FIRST), INT);
  assert_fails(dict, ctf_lookup_by_symbol(dict, RUN), ECTF_NOTYPEDAT);
}

TEST(function_queries_need_a_function_symbol) {
  ctf_dict_t* dict = open_bytes(raw_finish(unindexed(raw_new())), sample_symtab());
  ctf_funcinfo_t function;
  ctf_id_t arguments[2];
  ck_assert_int_eq(ctf_func_info(dict, RUN, &function), 0);
  assert_id(function.ctc_return, INT);
  ck_assert_uint_eq(function.ctc_argc, 2);
  ck_assert_int_eq(ctf_func_args(dict, RUN, 2, arguments), 0);
  assert_id(arguments[0], CHAR);
  assert_id(arguments[1], INT);
  assert_fails(dict, ctf_func_info(dict, HOOK, &function), ECTF_NOTFUNC);
  assert_fails(dict, ctf_func_args(dict, FIRST, 2, arguments), ECTF_NOTFUNC);
}

static byte_span child_knowing(const char* symbol) {
  raw_dict* raw = raw_new_child();
  raw->cu_name = raw_name(raw, symbol);
  raw_object_symbol(raw, symbol, raw_pointer(raw, INT));
  return raw_finish(raw);
}

static ctf_archive_t* sample_archive(const raw_symtab* symtab) {
  return open_archive(raw_archive(CTF_MODEL_LP64, ARCHIVE_MEMBERS({".ctf", raw_finish(indexed())},
                                                                  {"a", child_knowing("first")},
                                                                  {"b", child_knowing("hook")})),
                      symtab);
}

TEST(a_miss_goes_on_to_the_parent) {
  ctf_dict_t* dict = open_member(sample_archive(sample_symtab()), "a");
  assert_id(ctf_lookup_by_symbol_name(dict, "first"), CHILD_ID(1));
  assert_id(ctf_lookup_by_symbol(dict, RUN), FUNCTION);
  assert_id(ctf_lookup_by_symbol_name(dict, "run"), FUNCTION);
  assert_fails(dict, ctf_lookup_by_symbol(dict, HOOK), ECTF_NOTYPEDAT);
}

TEST(an_archive_gives_the_first_member_that_knows_a_symbol) {
  ctf_archive_t* archive = sample_archive(sample_symtab());
  ctf_id_t type = 0;
  ctf_dict_t* owner = keep_dict(ctf_arc_lookup_symbol(archive, HOOK, &type, NULL));
  assert_text(ctf_cuname(owner), "hook");
  assert_name(owner, type, "int *");
  ck_assert_ptr_eq(keep_dict(ctf_arc_lookup_symbol_name(archive, "hook", NULL, NULL)), owner);
  ck_assert_ptr_eq(keep_dict(ctf_arc_lookup_symbol(archive, RUN, &type, NULL)),
                   ctf_parent_dict(owner));
  assert_id(type, FUNCTION);
}

TEST(a_symbol_that_two_members_may_describe_gets_no_type) {
  ctf_archive_t* archive = sample_archive(sample_symtab());
  int error = 0;
  ck_assert_ptr_null(ctf_arc_lookup_symbol(archive, FIRST, NULL, &error));
  assert_error(error, ECTF_NOTYPEDAT);
  assert_contains(list_diagnostics(NULL), "such as first, get no type");
  ctf_dict_t* child = open_member(archive, "a");
  assert_fails(child, ctf_lookup_by_symbol(child, FIRST), ECTF_NOTYPEDAT);
}

TEST(a_miss_sets_the_type_only_for_a_real_archive) {
  ctf_archive_t* bare = open_archive(raw_finish(indexed()), sample_symtab());
  ctf_id_t type = 77;
  int error = 0;
  ck_assert_ptr_null(ctf_arc_lookup_symbol(bare, STOP, &type, &error));
  assert_error(error, ECTF_NOTYPEDAT);
  assert_id(type, 77);
  error = 0;
  ck_assert_ptr_null(ctf_arc_lookup_symbol(sample_archive(sample_symtab()), STOP, &type, &error));
  assert_error(error, ECTF_NOTYPEDAT);
  assert_id(type, CTF_ERR);
}

TEST(a_real_archive_needs_a_symbol_table_even_for_names) {
  int error = 0;
  ck_assert_ptr_null(ctf_arc_lookup_symbol_name(sample_archive(NULL), "first", NULL, &error));
  assert_error(error, ECTF_NOSYMTAB);
}

TEST(an_archive_checks_the_range_of_a_symbol_index) {
  int error = 0;
  ck_assert_ptr_null(
      ctf_arc_lookup_symbol(sample_archive(sample_symtab()), 100000000, NULL, &error));
  assert_error(error, EINVAL);
}
