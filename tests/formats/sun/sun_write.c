/* ctf_ext_write: options, limits and losses. */
#include "converting.h"

static ctf_dict_t* with_int(void) {
  ctf_dict_t* dict = new_dict();
  add_int(dict, "int", 32);
  return dict;
}

TEST_EACH(every_format_order_and_compression, FORMAT_COUNT * 4) {
  int format = row / 4, order = row & 1 ? CTF_EXT_ORDER_BIG : CTF_EXT_ORDER_LITTLE;
  ctf_dict_t* dict = with_int();
  add_struct(dict, "s", TYPES(INT, add_array(dict, INT, 20000), INT));
  byte_span before = written(dict);
  byte_span bytes =
      bytes_as(dict, OPTIONS(.format = format, .byte_order = order, .compress = row & 2));
  ck_assert_int_eq(bytes.data[!(row & 1)], format == GNU_V3 ? 0xdf : 0xcf);
  ck_assert_int_eq(bytes.data[2], format == GNU_V3 ? 4 : format + 1);
  ck_assert_int_eq(bytes.data[3] & CTF_F_COMPRESS, (row & 2) != 0);
  assert_text(describe_layout(open_bytes(bytes, NULL), 3), "0 32 640032 / 80008");
  assert_same_bytes(before, written(dict));
  assert_text(list_diagnostics(dict), "");
}

TEST(bad_options_are_refused) {
  ctf_dict_t* dict = with_int();
  add_pointer(dict, INT);
  const ctf_ext_label_t descending[] = {{"b", 2}, {"a", 1}}, beyond[] = {{"a", 3}};
  assert_unwritable(dict, &(ctf_ext_write_options_t){0}, EINVAL);
  assert_unwritable(dict, OPTIONS(.format = CTF_EXT_FORMAT_BTF + 1), EINVAL);
  assert_unwritable(dict, OPTIONS(.byte_order = 3), EINVAL);
  assert_unwritable(dict, OPTIONS(.symbols = &raw_symtab_new()->symbols), EINVAL);
  assert_unwritable(dict, OPTIONS(.labels = descending, .label_count = 2), EINVAL);
  assert_unwritable(dict, OPTIONS(.labels = beyond, .label_count = 1), ECTF_BADID);
}

TEST_EACH(labels_replace_the_dicts_own, FORMAT_COUNT) {
  const ctf_ext_label_t labels[] = {{"early", 7}, {"all", 0}};
  ctf_dict_t* copy = converted(fixture("illumos-core.so"),
                               OPTIONS(.format = row, .labels = labels, .label_count = 2));
  ctf_lblinfo_t label;
  assert_fails(copy, ctf_label_info(copy, "core-1", &label), ECTF_NOLABEL);
  assert_ok(copy, ctf_label_info(copy, "early", &label));
  assert_id(label.ctb_type, 7);
  assert_ok(copy, ctf_label_info(copy, "all", &label));
  /* GNU's format stores the eight signatures as types. */
  assert_id(label.ctb_type, row == GNU_V3 ? 61 : 53);
}

TEST_EACH(symbols_follow_the_given_table, FORMAT_COUNT* RAW_ELF_CLASS_COUNT) {
  raw_elf_class elf_class = raw_elf_class_at(row / FORMAT_COUNT);
  raw_symtab* table = raw_symtab_new_as(elf_class);
  raw_symbol(table, "last_obj", STT_OBJECT);
  raw_symbol(table, "stranger", STT_FUNC);
  raw_symbol_at(table, "table", STT_OBJECT, SHN_UNDEF, 0);
  raw_symbol(table, "with_dots", STT_FUNC);
  raw_symbol(table, "root", STT_OBJECT);
  byte_span bytes = bytes_as(
      fixture("illumos-core.so"),
      OPTIONS(.format = row % FORMAT_COUNT, .symbols = &table->symbols, .strings = &table->strings,
              .symbol_order = elf_class.big_endian ? CTF_EXT_ORDER_BIG : CTF_EXT_ORDER_LITTLE));
  ctf_dict_t* copy = open_bytes(bytes, table);
  ctf_symsect_endianness(copy, !elf_class.big_endian);
  assert_text(list_symbols(copy, false), "last_obj:11 root:4");
  assert_fails(copy, ctf_lookup_by_symbol(copy, 2), ECTF_NOTYPEDAT);
  assert_name(copy, ctf_lookup_by_symbol(copy, 4), "int (*) (const char *, ...)");
}

TEST_EACH(slices_become_integers, 2) {
  raw_dict* raw = raw_new();
  ctf_id_t slice = raw_slice(raw, raw_typedef(raw, "t", raw_int(raw, "int", 4)), 1, 2, 3);
  ctf_id_t type = raw_struct(raw, "s", 4, MEMBERS({"a", slice, 8}));
  ctf_dict_t* copy = converted(open_raw(raw), OPTIONS(.format = SUN_V2 + row));
  assert_text(describe_member(copy, type, "a"), "3@10");
  assert_text(describe_encoding(copy, slice), "1/0/3");
  assert_found(copy, "int", INT);
}

TEST_EACH(a_hidden_namesake_does_not_take_the_name, 2) {
  raw_dict* raw = raw_new();
  raw_int(hidden(raw), "int", 8);
  raw_int(raw, "int", 4);
  raw_typedef(raw, "shown", raw_struct(raw, "s", 4, MEMBERS({"a", 2, 0})));
  raw_typedef(raw, "unshown", raw_struct(hidden(raw), "s", 8, MEMBERS({"a", 1, 0})));
  ctf_dict_t* copy = converted(open_raw(raw), OPTIONS(.format = SUN_V2 + row));
  assert_size(copy, "int", 4);
  assert_size(copy, "struct s", 4);
  assert_size(copy, "shown", 4);
  assert_size(copy, "unshown", 8);
}

TEST_EACH(what_is_dropped_is_a_warning, 2) {
  ctf_dict_t* dict = with_int();
  assert_ok(dict, ctf_add_variable(dict, "count", INT));
  assert_ok(dict, ctf_add_objt_sym(dict, "total", INT));
  assert_ok(dict, ctf_cuname_set(dict, "unit.c"));
  ctf_dict_t* copy = converted(dict, OPTIONS(.format = SUN_V2 + row));
  const char* messages = list_diagnostics(dict);
  assert_contains(messages, "warning: 1 variables are dropped");
  assert_contains(messages, "warning: the CU name unit.c is dropped");
  assert_contains(messages, "warning: the types of symbols are dropped");
  assert_text(list_variables(copy), "");
  assert_text(list_variables(converted(dict, NULL)), "count:1");
  assert_text(list_diagnostics(dict), "");
}

TEST(a_variable_survives_as_a_data_symbol) {
  ctf_dict_t* dict = with_int();
  assert_ok(dict, ctf_add_variable(dict, "count", INT));
  raw_symtab* table = raw_symtab_new();
  raw_symbol(table, "count", STT_OBJECT);
  byte_span bytes = bytes_as(
      dict, OPTIONS(.format = SUN_V2, .symbols = &table->symbols, .strings = &table->strings));
  assert_text(list_symbols(open_bytes(bytes, table), false), "count:1");
}

TEST_EACH(version_2_has_room_for_so_many_types, 2) {
  ctf_dict_t* dict = row ? new_child(with_int()) : new_dict();
  int limit = row ? 32766 : 32767;
  ctf_id_t base = add_int(dict, "long", 64);
  for (int count = 1; count < limit; count++)
    ctf_add_const(dict, NONROOT, base);
  ctf_dict_t* full = converted(dict, OPTIONS(.format = SUN_V2));
  ck_assert_int_eq(ctf_type_kind(full, row ? 0xfffe : 0x7fff), CTF_K_CONST);
  add_typedef(dict, "last_straw", base);
  assert_unwritable(dict, OPTIONS(.format = SUN_V2), ECTF_FULL);
  const char* messages = list_diagnostics(dict);
  assert_contains(messages, "last_straw");
  assert_contains(messages, row ? "32766" : "32767");
  named(converted(dict, OPTIONS(.format = FREEBSD_V3)), "last_straw");
}

static ctf_dict_t* with_items(int kind, size_t count) {
  raw_dict* raw = raw_new();
  raw_member* members = scratch_alloc(count * sizeof *members);
  raw_enumerator* constants = scratch_alloc(count * sizeof *constants);
  ctf_id_t* arguments = scratch_alloc(count * sizeof *arguments);
  raw_int(raw, "int", 4);
  for (size_t at = 0; at < count; at++) {
    members[at] = (raw_member){scratch_format("m%zu", at), INT, 32 * at};
    constants[at] = (raw_enumerator){members[at].name, (int32_t)at};
    arguments[at] = INT;
  }
  if (kind == 0)
    raw_struct(raw, "crowd", 4 * count, members, count);
  else if (kind == 1)
    raw_enum(raw, "crowd", 4, constants, count);
  else
    raw_function(raw, INT, arguments, count);
  return open_raw(raw);
}

static long item_count(ctf_dict_t* dict) {
  ctf_funcinfo_t info;
  return ctf_func_type_info(dict, 2, &info) == 0 ? (long)info.ctc_argc : ctf_member_count(dict, 2);
}

TEST_EACH(version_2_has_room_for_1023_items, 3) {
  ck_assert_int_eq(item_count(converted(with_items(row, 1023), OPTIONS(.format = SUN_V2))), 1023);
  ctf_dict_t* dict = with_items(row, 1024);
  assert_unwritable(dict, OPTIONS(.format = SUN_V2), ECTF_DTFULL);
  const char* messages = list_diagnostics(dict);
  assert_contains(messages, row == 2 ? "type 0x2 (int (*)" : "crowd");
  assert_contains(messages, "1023");
  ck_assert_int_eq(item_count(converted(dict, OPTIONS(.format = FREEBSD_V3))), 1024);
}

TEST(an_offset_that_a_short_member_cannot_hold_is_refused) {
  raw_dict* raw = raw_new();
  raw_struct(raw, "odd", 4, MEMBERS({"far", raw_int(raw, "int", 4), 65536}));
  ctf_dict_t* dict = open_raw(raw);
  assert_unwritable(dict, OPTIONS(.format = SUN_V2), EOVERFLOW);
  assert_contains(list_diagnostics(dict), "struct odd");
}

TEST_EACH(upper_halves_of_offsets_are_never_cut_off, 2) {
  raw_dict* raw = raw_new();
  raw_struct(raw, "s", 8192, MEMBERS({"a", raw_int(raw, "int", 4), 0x89abcdef}));
  byte_span bytes =
      bytes_as(open_raw(raw), OPTIONS(.format = SUN_V2, .byte_order = CTF_EXT_ORDER_BIG));
  unsigned char* offset = memmem(bytes.data, bytes.size, "\0\0\0\0\x89\xab\xcd\xef", 8);
  ck_assert_ptr_nonnull(offset);
  raw_store(offset, 4, row ? UINT32_MAX : 1, true);
  if (row)
    assert_same_bytes(bytes, bytes_as(open_bytes(bytes, NULL),
                                      OPTIONS(.format = SUN_V2, .byte_order = CTF_EXT_ORDER_BIG)));
  else
    assert_error(open_error(bytes, NULL), ECTF_CORRUPT);
}

TEST(a_reference_to_no_type_is_refused) {
  raw_dict* raw = raw_new();
  raw_pointer(raw, 0x10001);
  ctf_dict_t* dict = open_raw(raw);
  assert_unwritable(dict, OPTIONS(.format = SUN_V2), ECTF_BADID);
}

TEST_EACH(a_family_changes_format_together, FORMAT_COUNT * 2) {
  bool narrow = row < FORMAT_COUNT;
  ctf_dict_t* parent = fixture(narrow ? "illumos-core.so" : "freebsd3-core.so");
  ctf_dict_t* child = fixture(narrow ? "illumos-plugin.so" : "freebsd3-plugin.so");
  assert_ok(child, ctf_import(child, parent));
  ctf_dict_t* copy = converted(child, OPTIONS(.format = row % FORMAT_COUNT));
  assert_ok(copy, ctf_import(copy, converted(parent, OPTIONS(.format = row % FORMAT_COUNT))));
  ctf_id_t plugin = named(copy, "struct plugin");
  assert_name(copy, member_type(copy, plugin, "slots"), "union value [4]");
  assert_name(copy, member_type(copy, plugin, "peer"), "struct plugin *");
  assert_text(ctf_ext_parent_label(copy), "core-1");
}

TEST(a_label_in_the_parents_range_covers_none_of_a_childs_types) {
  raw_dict* child = raw_new_child();
  raw_typedef(child, "t", 1);
  raw_label(child, "before", 1);
  raw_dict* parent = raw_new();
  raw_int(parent, "int", 4);
  ctf_dict_t* copy = converted(open_child(child, parent), OPTIONS(.format = GNU_V3));
  ctf_lblinfo_t label;
  assert_ok(copy, ctf_label_info(copy, "before", &label));
  assert_id(label.ctb_type, 0);
}

TEST(named_entries_leave_out_what_the_table_puts_in_doubt) {
  raw_dict* raw = new_unit("a.c");
  raw_object_symbol(raw, "sure", INT);
  raw_object_symbol(raw, "twice", INT);
  raw_object_symbol(raw, "unlisted", INT);
  raw_symtab* table = raw_symtab_new();
  raw_symbol(table, "sure", STT_OBJECT);
  raw_symbol_at(table, "twice", STT_OBJECT, 1, 8);
  raw_symbol_at(table, "twice", STT_OBJECT, 1, 16);
  ctf_dict_t* dict = open_raw(raw);
  ctf_dict_t* copy = converted(dict, OPTIONS(.symbols = &table->symbols, .strings = &table->strings,
                                             .symbol_form = CTF_EXT_SYMBOLS_NAMED));
  assert_text(list_symbols(copy, false), "sure:1 unlisted:1");
  assert_contains(list_diagnostics(dict), "2 symbols, such as twice, get no type");
  assert_unwritable(dict, OPTIONS(.symbol_form = 3), EINVAL);
}
