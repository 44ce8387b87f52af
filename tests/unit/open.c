/* What opening a dict refuses, with which code and message, and what it tolerates. */
#include "testing.h"

/* 16 bytes of types and 5 of strings. */
static raw_dict* one_int(raw_dict* raw) {
  raw_int(raw, "int", 4);
  return raw;
}

static byte_span plain(void) { return raw_finish(one_int(raw_new())); }

static byte_span compressed(void) {
  raw_dict* raw = one_int(raw_new());
  raw->format.compressed = true;
  return raw_finish(raw);
}

/* A macro, so that a failure names the caller's line. */
#define assert_refused(bytes, symtab, code, message)                                               \
  do {                                                                                             \
    assert_error(open_error(bytes, symtab), code);                                                 \
    assert_text(list_diagnostics(NULL), message);                                                  \
  } while (0)

TEST(success_clears_the_error_code) {
  assert_error(open_error(plain(), NULL), 0);
  assert_text(list_diagnostics(NULL), "");
}

TEST(the_error_pointer_may_be_null) {
  byte_span bytes = plain();
  keep_dict(ctf_bufopen(ctf_section(bytes), NULL, NULL, NULL));
  bytes.size = 1;
  ck_assert_ptr_null(ctf_bufopen(ctf_section(bytes), NULL, NULL, NULL));
}

TEST(missing_sections_are_invalid_arguments) {
  int error = 0;
  ck_assert_ptr_null(ctf_bufopen(NULL, NULL, NULL, &error));
  assert_error(error, EINVAL);
  error = 0;
  ck_assert_ptr_null(ctf_bufopen(ctf_section(plain()), &raw_symtab_new()->symbols, NULL, &error));
  assert_error(error, EINVAL);
}

TEST(symbol_entries_must_have_an_elf_size) {
  raw_symtab* symtab = raw_symtab_new();
  symtab->symbols.cts_entsize = 20;
  assert_refused(plain(), symtab, ECTF_SYMTAB, "");
}

TEST(symbol_and_string_sections_need_data) {
  raw_symtab* symtab = raw_symtab_new();
  symtab->strings.cts_data = NULL;
  assert_refused(plain(), symtab, ECTF_STRBAD, "");
  symtab->symbols.cts_data = NULL;
  assert_refused(plain(), symtab, ECTF_SYMBAD, "");
}

TEST(less_than_a_header_is_not_ctf) {
  byte_span whole = plain();
  for (size_t size = 0; size < sizeof(ctf_header_t); size++)
    assert_refused(scratch_copy(whole.data, size, 0), NULL, ECTF_NOCTFBUF, "");
}

TEST(a_wrong_magic_number_is_not_ctf) {
  byte_span bytes = plain();
  RAW_SET_HEADER(bytes, cth_magic, 0x1234);
  assert_refused(bytes, NULL, ECTF_NOCTFBUF, "");
}

TEST_EACH(unknown_versions_are_refused, 3) {
  static const unsigned versions[] = {0, 5, 255};
  byte_span bytes = plain();
  RAW_SET_HEADER(bytes, cth_version, versions[row]);
  assert_refused(bytes, NULL, ECTF_CTFVERS, "");
}

TEST_EACH(the_oldest_versions_refuse_symbol_tables, 2) {
  raw_dict* raw =
      one_int(raw_new_as((raw_format){.version = row + 1, .big_endian = HOST_IS_BIG_ENDIAN}));
  assert_refused(
      raw_finish(raw), raw_symtab_new(), ECTF_NOTSUP,
      scratch_format("error: ctf_bufopen: CTF version %d symsect not supported\n", row + 1));
}

TEST(unknown_flags_are_refused) {
  byte_span bytes = plain();
  RAW_SET_HEADER(bytes, cth_flags, 0x22);
  assert_refused(bytes, NULL, ECTF_FLAGS, "error: ctf_bufopen: invalid header flags: 22\n");
}

static const size_t offset_fields[] = {
    offsetof(ctf_header_t, cth_lbloff),     offsetof(ctf_header_t, cth_objtoff),
    offsetof(ctf_header_t, cth_funcoff),    offsetof(ctf_header_t, cth_objtidxoff),
    offsetof(ctf_header_t, cth_funcidxoff), offsetof(ctf_header_t, cth_typeoff),
};

TEST_EACH(offsets_must_lie_within_the_dict, COUNT_OF(offset_fields)) {
  byte_span bytes = plain();
  raw_store(bytes.data + offset_fields[row], 4, 400, HOST_IS_BIG_ENDIAN);
  assert_refused(bytes, NULL, ECTF_CORRUPT, "error: header offset exceeds CTF size\n");
}

TEST_EACH(offsets_must_ascend, COUNT_OF(offset_fields)) {
  byte_span bytes = plain();
  raw_store(bytes.data + offset_fields[row], 4, 20, HOST_IS_BIG_ENDIAN);
  assert_refused(bytes, NULL, ECTF_CORRUPT, "error: overlapping CTF sections\n");
}

TEST(a_wild_variable_offset_counts_as_overlap) {
  byte_span bytes = plain();
  RAW_SET_HEADER(bytes, cth_varoff, 400);
  assert_refused(bytes, NULL, ECTF_CORRUPT, "error: overlapping CTF sections\n");
}

TEST_EACH(sections_must_be_aligned, RAW_TYPES) {
  raw_dict* raw = one_int(raw_new());
  raw_put(&raw->sections[row], 2, 0);
  assert_refused(raw_finish(raw), NULL, ECTF_CORRUPT, "error: CTF sections not properly aligned\n");
}

TEST(an_object_index_must_match_its_section) {
  raw_dict* raw = one_int(raw_new());
  raw_object_symbol(raw, "named", 1);
  raw_object_symbol(raw, NULL, 1);
  assert_refused(raw_finish(raw), NULL, ECTF_CORRUPT,
                 "error: Object index section is neither empty nor the same length as the object "
                 "section: 8 versus 4 bytes\n");
}

TEST(a_function_index_must_match_only_a_new_style_section) {
  raw_dict* raw = one_int(raw_new());
  raw_function_symbol(raw, "named", 1);
  raw_function_symbol(raw, NULL, 1);
  assert_refused(raw_finish(raw), NULL, ECTF_CORRUPT,
                 "error: Function index section is neither empty nor the same length as the "
                 "function section: 8 versus 4 bytes\n");
  raw->flags = 0;
  assert_error(open_error(raw_finish(raw), NULL), 0);
}

TEST(a_damaged_stream_does_not_inflate) {
  byte_span bytes = compressed();
  bytes.data[sizeof(ctf_header_t)] ^= 0xff;
  assert_refused(bytes, NULL, ECTF_DECOMPRESS, "error: zlib inflate err: data error\n");
}

TEST(a_wrong_checksum_does_not_inflate) {
  byte_span bytes = compressed();
  bytes.data[bytes.size - 1] ^= 1;
  assert_refused(bytes, NULL, ECTF_DECOMPRESS, "error: zlib inflate err: data error\n");
}

TEST(a_stream_may_not_be_longer_than_declared) {
  byte_span bytes = compressed();
  RAW_SET_HEADER(bytes, cth_strlen, 2);
  assert_refused(bytes, NULL, ECTF_DECOMPRESS, "error: zlib inflate err: buffer error\n");
}

TEST(a_stream_may_not_be_shorter_than_declared) {
  byte_span bytes = compressed();
  RAW_SET_HEADER(bytes, cth_strlen, 9);
  assert_refused(bytes, NULL, ECTF_CORRUPT, "error: zlib inflate short: got 21 of 25 bytes\n");
}

TEST(a_truncated_dict_is_refused) {
  byte_span bytes = plain();
  assert_refused(scratch_copy(bytes.data, 70, 0), NULL, ECTF_CORRUPT,
                 "error: 70 byte long CTF dictionary overruns 73 byte long CTF section\n");
}

TEST(unknown_kinds_are_refused) {
  raw_dict* raw = one_int(raw_new());
  raw_record(raw, 0x1b, NULL, 0, 0);
  assert_error(open_error(raw_finish(raw), NULL), ECTF_CORRUPT);
  assert_contains(list_diagnostics(NULL), "error: detected invalid CTF kind: 1b\n");
}

TEST(a_root_name_must_be_in_range) {
  raw_dict* raw = raw_new();
  raw_force_name(raw, "int", 500);
  assert_refused(raw_finish(one_int(raw)), NULL, ECTF_BADNAME, "");
}

TEST(an_external_root_name_needs_its_table) {
  raw_dict* raw = raw_new();
  raw_force_name(raw, "int", 0x80000001);
  assert_refused(raw_finish(one_int(raw)), NULL, ECTF_STRTAB, "");
}

TEST(the_archive_opener_adds_its_own_message) {
  byte_span bytes = plain();
  RAW_SET_HEADER(bytes, cth_flags, 0x40);
  int error = 0;
  ck_assert_ptr_null(ctf_arc_bufopen(ctf_section(bytes), NULL, NULL, &error));
  assert_error(error, ECTF_FLAGS);
  assert_text(
      list_diagnostics(NULL),
      "error: ctf_bufopen: invalid header flags: 40\nerror: ctf_arc_bufopen(): cannot open CTF\n");
}

TEST_EACH(trailing_bytes_are_ignored, 2) {
  byte_span bytes = row == 0 ? plain() : compressed();
  raw_buffer padded = {0};
  raw_put_bytes(&padded, bytes.data, bytes.size);
  raw_put_string(&padded, "trailing");
  assert_name(open_bytes((byte_span){padded.data, padded.size}, NULL), 1, "int");
}

TEST(the_string_table_may_be_empty) {
  raw_dict* raw = raw_new();
  raw->sections[RAW_STRINGS].size = 0;
  assert_text(list_types(open_raw(raw), true), "");
}

TEST(the_string_table_need_not_start_with_nul) {
  raw_dict* raw = one_int(raw_new());
  raw->sections[RAW_STRINGS].data[0] = 'x';
  assert_id(ctf_lookup_by_name(open_raw(raw), "int"), 1);
}

TEST(dangling_references_fail_only_when_followed) {
  raw_dict* raw = raw_new();
  ctf_id_t alias = raw_typedef(raw, "alias", 99);
  raw_pointer(raw, 0x7ffffff0);
  ctf_dict_t* dict = open_raw(raw);
  assert_id(ctf_type_reference(dict, alias), 99);
  assert_fails(dict, ctf_type_size(dict, alias), ECTF_BADID);
}

TEST(a_bad_parent_name_still_makes_a_child) {
  raw_dict* raw = one_int(raw_new_child());
  raw->parent_name = 500;
  assert_text(list_types(open_raw(raw), true), "80000001");
}

TEST(other_bad_names_read_as_a_placeholder) {
  raw_dict* raw = one_int(raw_new());
  raw_force_name(raw, "bad", 500);
  ctf_id_t record = raw_struct(raw, "s", 4, MEMBERS({"bad", 1, 0}));
  ctf_id_t choice = raw_enum(hidden(raw), "e", 4, ENUMERATORS({"bad", 7}));
  ctf_id_t alias = raw_typedef(hidden(raw), "bad", 1);
  ctf_dict_t* dict = open_raw(raw);
  assert_text(list_members(dict, record, 0), "(?):1@0");
  assert_text(list_enumerators(dict, choice), "(?)=7");
  assert_name(dict, alias, "(?)");
  assert_text(ctf_type_name_raw(dict, alias), NULL);
}

TEST(the_symbol_size_gives_the_data_model) {
  raw_dict* raw = one_int(raw_new());
  ctf_id_t pointer = raw_pointer(raw, 1);
  ctf_dict_t* narrow =
      open_bytes(raw_finish(raw), raw_symtab_new_as((raw_elf_class){false, HOST_IS_BIG_ENDIAN}));
  ctf_dict_t* wide = open_bytes(raw_finish(raw), raw_symtab_new());
  ck_assert_int_eq(ctf_getmodel(narrow), CTF_MODEL_ILP32);
  ck_assert_int_eq(ctf_type_size(narrow, pointer), 4);
  ck_assert_int_eq(ctf_getmodel(wide), CTF_MODEL_LP64);
  ck_assert_int_eq(ctf_type_size(wide, pointer), 8);
  ck_assert_int_eq(ctf_type_size(open_raw(raw), pointer), sizeof(void*));
}

TEST(the_data_model_can_be_changed) {
  raw_dict* raw = one_int(raw_new());
  ctf_id_t pointers = raw_array(raw, raw_pointer(raw, 1), 3);
  ctf_id_t record = raw_struct(raw, "s", 24, MEMBERS({"p", pointers, 0}));
  ctf_dict_t* dict = open_raw(raw);
  ck_assert_int_eq(ctf_setmodel(dict, CTF_MODEL_LP64), 0);
  ck_assert_int_eq(ctf_type_size(dict, pointers), 24);
  ck_assert_int_eq(ctf_type_align(dict, record), 8);
  ck_assert_int_eq(ctf_setmodel(dict, CTF_MODEL_ILP32), 0);
  ck_assert_int_eq(ctf_type_size(dict, pointers), 12);
  ck_assert_int_eq(ctf_type_align(dict, record), 4);
  assert_fails(dict, ctf_setmodel(dict, 3), EINVAL);
  ck_assert_int_eq(ctf_getmodel(dict), CTF_MODEL_ILP32);
}

TEST(simple_open_takes_bare_pointers) {
  raw_dict* raw = one_int(raw_new());
  raw_object_symbol(raw, NULL, 1);
  raw_symtab* symtab = raw_symtab_new();
  unsigned long index = raw_symbol(symtab, "count", STT_OBJECT);
  byte_span bytes = raw_finish(raw);
  int error = -1;
  ctf_dict_t* dict = keep_dict(ctf_simple_open(
      (const char*)bytes.data, bytes.size, symtab->symbols.cts_data, symtab->symbols.cts_size,
      symtab->symbols.cts_entsize, symtab->strings.cts_data, symtab->strings.cts_size, &error));
  assert_error(error, 0);
  assert_id(ctf_lookup_by_symbol(dict, index), 1);
  ck_assert_ptr_null(ctf_simple_open(NULL, 0, NULL, 0, 0, NULL, 0, &error));
  assert_error(error, EINVAL);
}
