/* What LIBCTF_COMPAT=gnu-2.47 changes. The answers are those of Debian's binutils 2.47.50. */
#include "linking.h"
#include "testing.h"

#define INDEXED "  (Section is indexed.)\n|"
#define NO_TABLE "  (No symbol table.)\n|"
#define ENTRY "o -> 0x1: (kind 1) int (format 0x1) (size 0x4) (aligned at 0x4)|"

static raw_dict* with_indexed_object(void) {
  raw_dict* raw = raw_new();
  raw_object_symbol(raw, "o", raw_int(raw, "int", 4));
  return raw;
}

TEST_EACH(a_dump_tells_of_an_index_or_else_of_no_symbol_table, 2) {
  ctf_dict_t* dict = open_bytes(raw_finish(with_indexed_object()), row ? raw_symtab_new() : NULL);
  assert_text(list_dump(dict, CTF_SECT_OBJT), INDEXED ENTRY);
  assert_text(list_dump(dict, CTF_SECT_FUNC), row ? "" : NO_TABLE);
  assert_text(list_dump(dict, CTF_SECT_VAR), "");
}

TEST(added_symbols_are_no_index) {
  ctf_dict_t* dict = keep_dict(ctf_create(NULL));
  const ctf_encoding_t encoding = {CTF_INT_SIGNED, 0, 32};
  ck_assert_int_eq(ctf_add_objt_sym(dict, "o", ctf_add_integer(dict, 1, "int", &encoding)), 0);
  assert_text(list_dump(dict, CTF_SECT_OBJT), NO_TABLE ENTRY);
}

TEST_EACH(only_the_table_that_a_dict_asks_for_counts, 2) {
  raw_dict* raw = raw_new();
  raw->flags |= row ? CTF_F_DYNSTR : 0;
  const raw_elf_contents contents = {.ctf = raw_finish(raw), .symtab = raw_symtab_new()};
  ctf_archive_t* archive = keep_archive(ctf_open(scratch_file(raw_elf(contents)), NULL, NULL));
  assert_text(list_dump(open_member(archive, NULL), CTF_SECT_OBJT), row ? NO_TABLE : "");
}

TEST(bounds_print_as_nested) {
  raw_dict* raw = raw_new();
  const ctf_id_t grid = raw_array(raw, raw_array(raw, raw_int(raw, "int", 4), 7), 2);
  assert_text(scratch_string(ctf_type_aname(open_raw(raw), grid)), "int [2][7]");
}

/* 2.47 refuses a dict that has it. */
TEST(a_link_never_writes_the_array_order_flag) {
  raw_dict* unit = new_unit("a.c");
  unit->flags |= CTF_F_ARRNELEMS;
  const ctf_header_t header = header_of(link_bytes(linked(0, UNITS(unit)), NEVER_COMPRESS));
  ck_assert_uint_eq(header.cth_flags & CTF_F_ARRNELEMS, 0);
}

TEST(the_rest_is_as_in_gnu_mode) {
  raw_dict* raw = raw_new();
  const ctf_id_t small = raw_enum(raw, "small", 1, ENUMERATORS({"A", 0}));
  ck_assert_int_eq(ctf_type_size(open_raw(raw), small), 4);
}
