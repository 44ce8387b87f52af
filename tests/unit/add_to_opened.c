/* Adding to a dict that was read from bytes, and writing it again. */
#include "building.h"

enum { INT = 1, STRUCT, ENUM, ARRAY, FUNCTION, FORWARD, FIRST_NEW };

static raw_dict* sample_as(raw_format format) {
  raw_dict* raw = raw_new_as(format);
  raw_int(raw, "int", 4);
  raw_struct(raw, "s", 4, MEMBERS({"a", INT, 0}));
  raw_enum(raw, "e", 4, ENUMERATORS({"A", 1}));
  raw_array(raw, INT, 2);
  raw_function(raw, INT, ARGUMENTS(INT));
  raw_forward(raw, "f", CTF_K_STRUCT);
  raw_variable(raw, "v", INT);
  return raw;
}

static raw_dict* sample(void) {
  raw_dict* raw = sample_as((raw_format){CTF_VERSION_3, HOST_IS_BIG_ENDIAN, false, 0});
  raw->flags |= CTF_F_NEWFUNCINFO;
  raw_object_symbol(raw, "data", STRUCT);
  raw_function_symbol(raw, "code", FUNCTION);
  return raw;
}

TEST(new_types_follow_and_refer_to_loaded_ones) {
  ctf_dict_t* dict = open_raw(sample());
  assert_not_found(dict, "struct s *");
  assert_id(add_pointer(dict, STRUCT), FIRST_NEW);
  assert_found(dict, "struct s *", FIRST_NEW);
  assert_id(ctf_type_pointer(dict, STRUCT), FIRST_NEW);
  assert_name(reopened(dict), FIRST_NEW, "struct s *");
}

TEST(loaded_names_cannot_be_taken_over) {
  ctf_dict_t* dict = open_raw(sample());
  assert_refused(dict, ctf_add_typedef(dict, ROOT, "int", INT), ECTF_RDONLY);
  assert_refused(dict, ctf_add_typedef(dict, ROOT, "A", INT), ECTF_RDONLY);
  assert_refused(dict, ctf_add_struct(dict, ROOT, "s"), ECTF_RDONLY);
  assert_refused(dict, ctf_add_enum(dict, ROOT, "e"), ECTF_RDONLY);
  assert_id(add_forward(dict, "s", CTF_K_STRUCT), STRUCT);
  assert_id(ctf_add_struct(dict, NONROOT, "s"), FIRST_NEW);
  assert_id(ctf_add_union(dict, ROOT, "s"), FIRST_NEW + 1);
  assert_refused(dict, ctf_add_variable(dict, "v", INT), ECTF_DUPLICATE);
  assert_refused(dict, ctf_add_objt_sym(dict, "data", INT), ECTF_DUPLICATE);
  assert_refused(dict, ctf_add_func_sym(dict, "code", FUNCTION), ECTF_DUPLICATE);
}

TEST(loaded_types_are_read_only) {
  ctf_dict_t* dict = open_raw(sample());
  assert_refused(dict, ctf_add_member(dict, STRUCT, "b", INT), ECTF_RDONLY);
  assert_refused(dict, ctf_add_enumerator(dict, ENUM, "B", 2), ECTF_RDONLY);
  assert_refused(dict, ctf_set_array(dict, ARRAY, &(ctf_arinfo_t){INT, INT, 9}), ECTF_RDONLY);
}

TEST(the_last_loaded_type_is_read_only_too) {
  raw_dict* raw = sample();
  ctf_dict_t* dict = open_raw(raw);
  assert_refused(dict, ctf_add_struct(dict, ROOT, "f"), ECTF_RDONLY);
  ctf_id_t last = raw_struct(raw, "last", 4, MEMBERS({"a", INT, 0}));
  dict = open_raw(raw);
  assert_refused(dict, ctf_add_member(dict, last, "b", INT), ECTF_RDONLY);
}

TEST(a_bit_field_may_have_a_loaded_base) {
  ctf_dict_t* dict = open_raw(sample());
  ctf_id_t type = ctf_add_struct(dict, ROOT, "bits");
  assert_ok(dict, ctf_add_member_encoded(dict, type, "m", INT, 0, *BITS(3)));
  assert_text(describe_encoding(dict, type + 1), "1/0/3");
}

TEST(a_linked_file_is_extended_without_losing_its_symbols) {
  ctf_archive_t* archive = keep_archive(ctf_open(INPUT_DIR "/packet.so", NULL, NULL));
  ctf_dict_t* dict = open_member(archive, NULL);
  ctf_id_t packet = added(dict, ctf_lookup_by_name(dict, "struct packet"));
  ctf_id_t alias = add_typedef(dict, "new_packet_t", packet);
  ctf_dict_t* back = open_bytes(written_with(dict, 0), NULL);
  assert_found(back, "new_packet_t", alias);
  assert_id(ctf_type_resolve(back, alias), packet);
  assert_id(ctf_lookup_by_symbol_name(back, "last_packet"), packet);
}

TEST_EACH(every_format_is_written_as_the_current_one, RAW_FORMAT_COUNT) {
  byte_span bytes = written(open_raw(sample_as(raw_format_at(row))));
  ck_assert_uint_eq(header_of(bytes).cth_magic, CTF_MAGIC);
  ck_assert_uint_eq(header_of(bytes).cth_version, CTF_VERSION_3);
  ck_assert_uint_eq(header_of(bytes).cth_flags, CTF_F_NEWFUNCINFO | CTF_F_DYNSTR);
  ctf_dict_t* back = open_bytes(bytes, NULL);
  assert_text(list_members(back, STRUCT, 0), "a:1@0");
  assert_text(list_enumerators(back, ENUM), "A=1");
  assert_name(back, ARRAY, "int [2]");
  assert_name(back, FUNCTION, "int (*) (int)");
  assert_text(list_variables(back), "v:1");
}

TEST(a_written_dict_is_written_again_unchanged) {
  ctf_dict_t* dict = open_raw(sample());
  assert_ok(dict, ctf_cuname_set(dict, "unit.c"));
  ctf_dict_t* back = reopened(dict);
  assert_text(ctf_cuname(back), "unit.c");
  assert_same_bytes(written(back), written(dict));
}

TEST(labels_are_dropped_and_the_array_order_flag_is_kept) {
  raw_dict* raw = sample();
  raw->flags |= CTF_F_IDXSORTED | CTF_F_ARRNELEMS;
  raw->parent_label = raw_name(raw, "base");
  raw_label(raw, "release", STRUCT);
  ctf_header_t header = header_of(written(open_raw(raw)));
  ck_assert_uint_eq(header.cth_flags,
                    CTF_F_NEWFUNCINFO | CTF_F_DYNSTR | (in_gnu_mode() ? 0 : CTF_F_ARRNELEMS));
  ck_assert_uint_eq(header.cth_parlabel, 0);
  ck_assert_uint_eq(header.cth_lbloff, header.cth_objtoff);
}

TEST_EACH(unindexed_symbols_survive_with_or_without_a_symbol_table, 2) {
  raw_dict* raw = raw_new();
  raw_object_symbol(raw, NULL, raw_int(raw, "int", 4));
  raw_symtab* symtab = raw_symtab_new();
  raw_symbol(symtab, "data", STT_OBJECT);
  byte_span bytes = written(open_bytes(raw_finish(raw), row == 0 ? symtab : NULL));
  assert_id(ctf_lookup_by_symbol_name(open_bytes(bytes, row == 0 ? NULL : symtab), "data"), INT);
}

TEST(external_strings_are_copied_inside) {
  raw_symtab* symtab = raw_symtab_new();
  raw_symbol(symtab, "outside", STT_OBJECT);
  raw_dict* raw = raw_new();
  raw_force_name(raw, "outside", 0x80000001);
  raw_int(raw, "outside", 4);
  assert_found(reopened(open_bytes(raw_finish(raw), symtab)), "outside", INT);
}

TEST(a_loaded_variable_of_unknown_type_is_written) {
  raw_dict* raw = raw_new();
  raw_variable(raw, "vector", raw_unknown(raw, "u"));
  assert_text(list_variables(reopened(open_raw(raw))), "vector:1");
}

TEST(variables_and_symbols_are_listed_once_after_a_write) {
  ctf_dict_t* dict = open_raw(sample());
  written(dict);
  assert_text(list_variables(dict), "v:1");
  assert_text(list_symbols(dict, false), "data:2");
  assert_text(list_symbols(dict, true), "code:5");
}
