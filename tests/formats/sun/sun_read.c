/* Sun dicts through the ordinary interface. IDs are those in the fixtures' dumps. */
#include "converting.h"

static const char* const cores[] = {"illumos-core.so", "freebsd3-core.so"};
static const char* const plugins[] = {"illumos-plugin.so", "freebsd3-plugin.so"};

TEST(a_dict_tells_its_dialect) {
  ctf_dict_t* sun = fixture("freebsd2-core-ppc32.o");
  ck_assert_int_eq(ctf_ext_dialect(sun), CTF_EXT_DIALECT_SUN);
  ck_assert_int_eq(ctf_ext_version(sun), 2);
  ck_assert_int_eq(ctf_ext_byte_order(sun), CTF_EXT_ORDER_BIG);
  assert_text(ctf_ext_parent_label(sun), NULL);
  ctf_dict_t* created = new_dict();
  ck_assert_int_eq(ctf_ext_dialect(created), CTF_EXT_DIALECT_GNU);
  ck_assert_int_eq(ctf_ext_version(created), CTF_VERSION_3);
  ck_assert_int_eq(ctf_ext_byte_order(created),
                   HOST_IS_BIG_ENDIAN ? CTF_EXT_ORDER_BIG : CTF_EXT_ORDER_LITTLE);
  ck_assert_int_eq(ctf_ext_dialect(NULL), -1);
}

TEST_EACH(a_gnu_dict_tells_its_version_and_order, 16) {
  raw_format format = raw_format_at(row);
  ctf_dict_t* dict = open_raw(raw_new_as(format));
  ck_assert_int_eq(ctf_ext_dialect(dict), CTF_EXT_DIALECT_GNU);
  ck_assert_int_eq(ctf_ext_version(dict), format.version);
  ck_assert_int_eq(ctf_ext_byte_order(dict),
                   format.big_endian ? CTF_EXT_ORDER_BIG : CTF_EXT_ORDER_LITTLE);
}

TEST_EACH(a_child_reaches_its_parent, 2) {
  ctf_dict_t *parent = fixture(cores[row]), *child = fixture(plugins[row]);
  ctf_id_t plugin = named(child, "struct plugin"), link = row ? 12 : 4;
  assert_id(plugin, row ? 0x80000005 : 0x8001);
  assert_text(ctf_parent_name(child), cores[row]);
  assert_text(ctf_ext_parent_label(child), "core-1");
  assert_fails(child, ctf_type_kind(child, link), ECTF_NOPARENT);
  assert_ok(child, ctf_import(child, parent));
  assert_id(member_type(child, plugin, "link"), link);
  assert_found(child, "node_t", link);
  assert_name(child, named(child, "struct flags *"), "struct flags *");
  ck_assert(ctf_type_ischild(child, plugin) && ctf_type_isparent(child, link));
  assert_symbol(child, "plugin_head", "node_t *");
}

TEST_EACH(a_symbol_index_is_not_tried_in_another_files_table, 2) {
  ctf_dict_t *parent = fixture(cores[row]), *child = fixture(plugins[row]);
  assert_ok(child, ctf_import(child, parent));
  assert_name(parent, ctf_lookup_by_symbol(parent, row ? 16 : 23), "long");
  ck_assert(ctf_lookup_by_symbol(child, row ? 16 : 23) == CTF_ERR);
  assert_fails(child, ctf_lookup_by_symbol(child, 3), ECTF_NOTYPEDAT);
}

TEST_EACH(ids_of_different_widths_do_not_mix, 3) {
  ctf_dict_t* child = fixture(plugins[row == 1]);
  ctf_dict_t* parent = row == 2 ? new_dict() : fixture(cores[row == 0]);
  ck_assert_int_eq(ctf_import(child, parent), -1);
  ck_assert_ptr_null(ctf_parent_dict(child));
}

TEST(non_root_types_are_found_but_not_iterated) {
  ctf_dict_t* dict = fixture("illumos-core.so");
  assert_found(dict, "int", 15);
  assert_found(dict, "struct node", 3);
  assert_text(list_types(dict, false), "2 4 5 6 7 8 9 a b c d e 13 14 17 18 19 1a 1b");
  assert_text(list_types(fixture("openbsd-core.so"), false), "");
}

/* A record of FreeBSD's version 3. */
static void put_record(raw_buffer* types, uint32_t name, uint32_t kind, uint32_t size, int bits) {
  raw_put(types, 4, name);
  raw_put(types, 4, kind << 26 | 1U << 25);
  raw_put(types, 4, size);
  if (kind == CTF_K_INTEGER)
    raw_put(types, 4, (uint64_t)bits);
}

/* A dict of such records, with no other section but its strings. */
static byte_span file_of(raw_buffer types, const char* strings, size_t strings_size) {
  raw_buffer file = {0};
  raw_put(&file, 4, 0x03cff1);
  for (int field = 0; field < 6; field++)
    raw_put(&file, 4, 0);
  raw_put(&file, 4, types.size);
  raw_put(&file, 4, strings_size);
  raw_put_bytes(&file, types.data, types.size);
  raw_put_bytes(&file, strings, strings_size);
  return (byte_span){file.data, file.size};
}

TEST(names_go_to_the_first_whole_integer_and_the_last_definition) {
  static const char strings[] = "\0int\0s\0t";
  raw_buffer types = {0};
  put_record(&types, 1, CTF_K_INTEGER, 4, 3);
  put_record(&types, 1, CTF_K_INTEGER, 4, 32);
  put_record(&types, 1, CTF_K_INTEGER, 8, 64);
  put_record(&types, 5, CTF_K_STRUCT, 8, 0);
  put_record(&types, 5, CTF_K_STRUCT, 16, 0);
  put_record(&types, 5, CTF_K_FORWARD, 0, 0);
  put_record(&types, 7, CTF_K_TYPEDEF, 2, 0);
  put_record(&types, 7, CTF_K_TYPEDEF, 3, 0);
  ctf_dict_t* sun = open_bytes(file_of(types, strings, sizeof strings), NULL);
  ck_assert_int_eq(ctf_type_kind_forwarded(sun, 6), CTF_K_STRUCT);
  ctf_dict_t* dicts[] = {sun, reopened(sun), converted(sun, NULL)};
  for (size_t at = 0; at < COUNT_OF(dicts); at++) {
    assert_found(dicts[at], "int", 2);
    assert_found(dicts[at], "struct s", 5);
    assert_found(dicts[at], "t", 8);
  }
}

static void assert_core_types(ctf_dict_t* dict) {
  ctf_id_t flags = named(dict, "struct flags");
  assert_text(describe_layout(dict, flags), "0 1 4 16 18 38 42 48 / 8");
  assert_text(describe_encoding(dict, member_type(dict, flags, "b")), "0/0/3");
  assert_text(describe_encoding(dict, member_type(dict, flags, "c")), "1/0/12");
  ctf_id_t mixed = named(dict, "struct mixed");
  assert_name(dict, member_type(dict, mixed, "grid"), "int [3][5]");
  assert_name(dict, member_type(dict, mixed, "os"), "struct opaque_s *");
  assert_text(describe_layout(dict, named(dict, "struct node")), "0 64 128 192 256 / 40");
  assert_text(describe_encoding(dict, named(dict, "int")), "1/0/32");
}

TEST_EACH(bit_fields_are_narrow_integers, 2) { assert_core_types(fixture(cores[row])); }

TEST_EACH(types_can_be_copied_out, 2) {
  ctf_dict_t *source = fixture(cores[row]), *copy = new_dict();
  added(copy, ctf_add_type(copy, source, named(source, "struct flags")));
  added(copy, ctf_add_type(copy, source, named(source, "struct mixed")));
  assert_core_types(reopened(copy));
}

TEST_EACH(sun_files_can_be_linked, 2) {
  ctf_dict_t* output = new_dict();
  for (int unit = 0; unit < 2; unit++) {
    const char* path = scratch_file(fixture_bytes(cores[row]));
    ctf_archive_t* input = ctf_open(path, NULL, NULL);
    assert_ok(output, ctf_link_add_ctf(output, input, unit ? "b.o" : "a.o"));
  }
  assert_ok(output, ctf_link(output, KEEP_SYMBOLS));
  ctf_dict_t* shared = link_member(output, NULL);
  assert_core_types(shared);
  assert_symbol(shared, "two_args", "node_t *(*) (node_t *, word_t)");
  assert_symbol(shared, "root", "node_t");
}

TEST_EACH(plain_writing_gives_gnus_format, 2) {
  ctf_dict_t *parent = fixture(cores[row]), *child = fixture(plugins[row]);
  assert_ok(child, ctf_import(child, parent));
  ctf_header_t header = header_of(written(parent));
  ck_assert_int_eq(header.cth_magic, 0xdff2);
  ck_assert_int_eq(header.cth_version, CTF_VERSION_3);
  ctf_dict_t *new_parent = reopened(parent), *copy = open_bytes(written(child), NULL);
  assert_core_types(new_parent);
  assert_symbol(new_parent, "two_args", "node_t *(*) (node_t *, word_t)");
  assert_null(new_parent, ctf_label_topmost(new_parent), ECTF_NOLABELDATA);
  assert_ok(copy, ctf_setmodel(copy, CTF_MODEL_LP64));
  assert_ok(copy, ctf_import(copy, new_parent));
  assert_name(copy, member_type(copy, named(copy, "struct plugin"), "peer"), "struct plugin *");
  assert_symbol(copy, "first_plugin", "plugin_t");
}

TEST(function_symbols_have_types_after_the_last_listed_one) {
  ctf_dict_t* dict = fixture("illumos-core.so");
  ck_assert_uint_gt(ctf_lookup_by_symbol(dict, 18), 53);
  assert_symbol(dict, "with_dots", "int (*) (const char *, ...)");
  assert_text(strrchr(list_types(dict, true), ' '), " {35}");
  assert_fails(dict, ctf_lookup_by_symbol_name(dict, "bare_func"), ECTF_NOTYPEDAT);
}

TEST(a_dump_shows_labels_symbols_and_types) {
  ctf_dict_t* dict = fixture("illumos-core.so");
  assert_contains(list_dump(dict, CTF_SECT_HEADER), "0xcff1");
  assert_contains(list_dump(dict, CTF_SECT_LABEL), "core-1");
  assert_contains(list_dump(dict, CTF_SECT_OBJT), "the_flags");
  assert_contains(list_dump(dict, CTF_SECT_FUNC), "two_args");
  assert_contains(list_dump(dict, CTF_SECT_TYPE), "struct node (size 0x28)");
}

TEST(labels_are_read) {
  ctf_dict_t* dict = fixture("freebsd2-twolabels.so");
  ctf_lblinfo_t label;
  assert_text(ctf_label_topmost(dict), "core-2");
  assert_ok(dict, ctf_label_info(dict, "core-1", &label));
  assert_id(label.ctb_type, 50);
}

TEST_EACH(the_gnu_section_wins, 2) {
  byte_span sun = fixture_bytes("illumos-core.ctf"), none = {0};
  byte_span elf = raw_elf((raw_elf_contents){
      .ctf = row ? written(new_dict()) : none, .comment = sun, .symtab = raw_symtab_new()});
  /* The longer name runs over that of the string table, which is found by its link. */
  char* name = memmem(elf.data, elf.size, ".comment", sizeof ".comment");
  ck_assert_ptr_nonnull(name);
  memcpy(name, ".SUNW_ctf", sizeof ".SUNW_ctf");
  ctf_dict_t* dict = open_member(keep_archive(ctf_open(scratch_file(elf), NULL, NULL)), NULL);
  ck_assert_int_eq(ctf_ext_dialect(dict), row ? CTF_EXT_DIALECT_GNU : CTF_EXT_DIALECT_SUN);
}

TEST(joined_containers_give_symbols_no_types) {
  ctf_dict_t* dict = fixture("freebsd3-unmerged.so");
  assert_contains(list_diagnostics(dict), "warning: ");
  assert_fails(dict, ctf_lookup_by_symbol_name(dict, "root"), ECTF_NOTYPEDAT);
  assert_fails(dict, ctf_lookup_by_symbol_name(dict, "two_args"), ECTF_NOTYPEDAT);
  assert_found(dict, "struct node", 11);
}

TEST_EACH(more_entries_than_symbols_give_no_types, 2) {
  raw_symtab* table = raw_symtab_new();
  unsigned long index = raw_symbol(table, "only", row ? STT_FUNC : STT_OBJECT);
  ctf_dict_t* dict = open_bytes(fixture_bytes("illumos-core.ctf"), table);
  ctf_symsect_endianness(dict, !HOST_IS_BIG_ENDIAN);
  assert_fails(dict, ctf_lookup_by_symbol(dict, index), ECTF_NOTYPEDAT);
  assert_contains(list_diagnostics(dict), "for 1 symbols");
}

TEST_EACH(version_1_and_macos_are_refused, 2) {
  byte_span bytes = fixture_bytes("illumos-core.ctf");
  bytes.data[2] = row ? 4 : 1;
  assert_error(open_error(bytes, NULL), ECTF_CTFVERS);
  assert_contains(list_diagnostics(NULL), row ? "macOS" : "version 1");
}

TEST(every_truncation_is_refused) {
  byte_span bytes = fixture_bytes("illumos-core.ctf");
  for (size_t size = 1; size < bytes.size; size++)
    ck_assert_int_ne(open_error(scratch_copy(bytes.data, size, 0), NULL), 0);
  list_diagnostics(NULL);
}

/* Two pointers to the child ID of the first. */
static byte_span child_without_a_parent_name(void) {
  raw_buffer types = {0};
  put_record(&types, 0, CTF_K_POINTER, 0x80000001, 0);
  put_record(&types, 0, CTF_K_POINTER, 0x80000001, 0);
  return file_of(types, "", 1);
}

TEST(a_member_that_names_no_parent_gets_none_and_cannot_be_one) {
  byte_span bytes =
      raw_archive(CTF_MODEL_LP64, ARCHIVE_MEMBERS({".ctf", child_without_a_parent_name()},
                                                  {"unit", raw_finish(raw_new_child())}));
  int error = 0;
  ctf_archive_t* archive = ctf_arc_bufopen(ctf_section(bytes), NULL, NULL, &error);
  ctf_dict_t* dict = ctf_dict_open(archive, NULL, &error);
  ck_assert_int_eq(ctf_type_kind(dict, 0x80000002), CTF_K_POINTER);
  ck_assert_ptr_null(ctf_parent_dict(dict));
  ctf_dict_close(dict);
  ck_assert_ptr_null(ctf_dict_open(archive, "unit", &error));
  assert_error(error, ECTF_CORRUPT);
  ctf_arc_close(archive);
}

TEST_EACH(a_sun_dict_cannot_be_a_links_output, 2) {
  ctf_dict_t* output = fixture(cores[row]);
  const byte_span input = raw_finish(raw_new());
  assert_ok(output,
            ctf_link_add_ctf(output, ctf_arc_bufopen(ctf_section(input), NULL, NULL, NULL), "a.o"));
  assert_fails(output, ctf_link(output, 0), EINVAL);
}
