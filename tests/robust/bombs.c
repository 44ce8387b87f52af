/* Small files that ask for enormous amounts of memory or work. */
#include <ctf-ext.h>

#include "confined.h"

CONFINED_TEST(a_header_that_claims_gigabytes, 4) {
  raw_dict* raw = new_unit("a.c");
  raw->format.compressed = row % 2;
  const byte_span bytes = raw_finish(raw);
  if (row < 2)
    RAW_SET_HEADER(bytes, cth_strlen, 0xf0000000);
  else
    RAW_SET_HEADER(bytes, cth_stroff, 0xf0000000);
  const int error = open_error(bytes, NULL);
  ck_assert_msg(error == ECTF_CORRUPT || error == ECTF_DECOMPRESS, "%s", ctf_errmsg(error));
}

CONFINED_TEST(an_archive_that_claims_billions_of_members, 1) {
  const byte_span bytes =
      raw_archive(CTF_MODEL_LP64, ARCHIVE_MEMBERS({".ctf", raw_finish(new_unit("a.c"))}));
  raw_store(bytes.data + 16, 8, UINT64_C(4000000000), false);
  int error = 0;
  ck_assert_ptr_null(ctf_arc_bufopen(ctf_section(bytes), NULL, NULL, &error));
  assert_error(error, ECTF_CORRUPT);
}

/* A dict whose string table is that many MiB of zeros. A full flush makes each MiB's output stand
   alone, so it can be repeated. */
static byte_span bomb(unsigned mebibytes) {
  enum { MIB = 1 << 20 };
  raw_dict* raw = raw_new();
  raw->format.compressed = true;
  const byte_span header = raw_finish(raw);
  RAW_SET_HEADER(header, cth_strlen, (uint64_t)mebibytes * MIB);
  unsigned char* zeros = scratch_alloc(MIB);
  unsigned char* block = scratch_alloc(MIB);
  z_stream stream = {.next_in = zeros, .avail_in = MIB, .next_out = block, .avail_out = MIB};
  ck_assert_int_eq(deflateInit(&stream, 9), Z_OK);
  ck_assert_int_eq(deflate(&stream, Z_FULL_FLUSH), Z_OK);
  deflateEnd(&stream);
  raw_buffer file = {.big_endian = true};
  raw_put_bytes(&file, header.data, sizeof(ctf_header_t));
  raw_put_bytes(&file, block, 2);
  uLong checksum = 1;
  const uLong one = adler32(1, zeros, MIB);
  for (unsigned i = 0; i < mebibytes; i++) {
    raw_put_bytes(&file, block + 2, stream.total_out - 2);
    checksum = adler32_combine(checksum, one, MIB);
  }
  raw_put(&file, 2, 0x0300); /* An empty last block. */
  raw_put(&file, 4, checksum);
  return (byte_span){file.data, file.size};
}

CONFINED_TEST(a_compression_bomb, 1) {
  assert_error(open_error(bomb(4), NULL), 0);
  assert_error(open_error(bomb(513), NULL), ECTF_CORRUPT);
  assert_error(open_error(bomb(3000), NULL), ECTF_CORRUPT);
  assert_contains(list_diagnostics(NULL), "limit");
  const byte_span modest = bomb(3000);
  RAW_SET_HEADER(modest, cth_strlen, 100);
  const int error = open_error(modest, NULL);
  ck_assert_msg(error == ECTF_CORRUPT || error == ECTF_DECOMPRESS, "%s", ctf_errmsg(error));
}

CONFINED_TEST(members_that_overlap, 1) {
  enum { COUNT = 2000 };
  raw_archive_member* members = scratch_alloc(COUNT * sizeof *members);
  for (int i = 0; i < COUNT; i++)
    members[i].name = scratch_format("%05d", i);
  members[0].contents = bomb(4);
  const byte_span bytes = raw_archive(CTF_MODEL_LP64, members, COUNT);
  for (int i = 0; i < COUNT; i++)
    raw_store(bytes.data + RAW_ARCHIVE_HEADER_SIZE + (i * RAW_ARCHIVE_ENTRY_SIZE) + 8, 8, 0, false);
  int error = 0;
  ctf_archive_t* archive = ctf_arc_bufopen(ctf_section(bytes), NULL, NULL, &error);
  ctf_next_t* next = NULL;
  for (ctf_dict_t* dict; archive && (dict = ctf_archive_next(archive, &next, NULL, 0, &error));)
    ctf_dict_close(dict);
  ctf_next_destroy(next);
  ctf_close(archive);
  assert_error(error, ECTF_CORRUPT);
}

CONFINED_TEST(members_that_are_their_own_ancestors, 3) {
  static const int lengths[] = {1, 2, 20000};
  const int count = lengths[row];
  raw_archive_member* members = scratch_alloc((size_t)count * sizeof *members);
  for (int i = 0; i < count; i++) {
    raw_dict* raw = raw_new();
    raw_set_parent(raw, scratch_format("%05d", (i + 1) % count));
    raw_typedef(raw, "t", INT);
    members[i] = (raw_archive_member){scratch_format("%05d", i), raw_finish(raw)};
  }
  const byte_span bytes = raw_archive(CTF_MODEL_LP64, members, (size_t)count);
  int error = 0;
  ctf_dict_t* dict = ctf_dict_open(open_archive(bytes, NULL), "00000", &error);
  if (dict != NULL)
    assert_fails(keep_dict(dict), ctf_type_size(dict, CHILD_ID(1)), ECTF_NOPARENT);
  else
    assert_error(error, ECTF_CORRUPT);
  ck_assert_int_eq(count_linked(new_dict(), bytes), -1);
}

enum { LEVELS = 60 };

CONFINED_TEST(a_struct_nest_that_doubles, 2) {
  raw_dict* raw = new_unit("a.c");
  ctf_id_t type = INT;
  for (int i = 0; i < LEVELS; i++)
    type = raw_union(raw, NULL, 4, MEMBERS({row ? "a" : "", type, 0}, {row ? "b" : "", type, 0}));
  ctf_dict_t* dict = open_raw(raw);
  ctf_membinfo_t member;
  ck_assert_int_eq(ctf_type_size(dict, type), 4);
  assert_right_or_refused(dict, ctf_type_align(dict, type), 4);
  assert_fails(dict, count_visited(dict, type), ECTF_CORRUPT);
  assert_fails(dict, declaration_length(dict, type), ECTF_CORRUPT);
  assert_right_or_refused(dict, count_nested_members(dict, type), 2);
  assert_fails(dict, ctf_member_info(dict, type, "x", &member),
               (row ? ECTF_NOMEMBNAM : ECTF_CORRUPT));
  ctf_dict_t* output = new_dict();
  assert_right_or_refused(output, count_copied(output, dict, type), LEVELS + 1);
  ck_assert_int_eq(count_linked(new_dict(), raw_finish(raw)), LEVELS + 1);
}

CONFINED_TEST(dumping_a_nest_that_doubles, 1) {
  /* The largest comes first. */
  raw_dict* raw = new_unit("a.c");
  for (ctf_id_t id = 2; id <= LEVELS + 1; id++) {
    const ctf_id_t inner = id <= LEVELS ? id + 1 : INT;
    raw_union(raw, NULL, 4, MEMBERS({"a", inner, 0}, {"b", inner, 0}));
  }
  ctf_dict_t* dict = open_raw(raw);
  const long items = count_dumped(dict, CTF_SECT_TYPE);
  assert_right_or_refused(dict, items < 0 ? -1 : items <= LEVELS, true);
  assert_contains(list_diagnostics(dict), "warning: cannot visit members dumping type 0x2\n");
}

CONFINED_TEST(a_function_type_that_doubles, 1) {
  raw_dict* raw = new_unit("a.c");
  ctf_id_t type = INT;
  for (int i = 0; i < LEVELS; i++)
    type = raw_pointer(raw, raw_function(raw, type, ARGUMENTS(type, type)));
  ctf_dict_t* dict = open_raw(raw);
  assert_fails(dict, name_length(dict, type), ECTF_CORRUPT);
  assert_fails(dict, declaration_length(dict, type), ECTF_CORRUPT);
  ck_assert_int_le(count_dumped(dict, CTF_SECT_TYPE), LEVELS);
  ck_assert_int_eq(count_copied(new_dict(), dict, type), (2 * LEVELS) + 1);
  ck_assert_int_eq(count_linked(new_dict(), raw_finish(raw)), (2 * LEVELS) + 1);
}

CONFINED_TEST(an_array_size_that_doubles, 1) {
  raw_dict* raw = new_unit("a.c");
  ctf_id_t type = INT;
  for (int i = 0; i < 70; i++)
    type = raw_array(raw, type, 2);
  ctf_dict_t* dict = open_raw(raw);
  assert_fails(dict, ctf_type_size(dict, type), EOVERFLOW);
  ck_assert_int_eq(ctf_type_size(dict, 21), 4 << 20);
}

CONFINED_TEST(names_around_the_limit, 1) {
  raw_dict* raw = raw_new();
  raw_int(raw, scratch_format("%0*d", NAME_LIMIT, 0), 4);
  raw_function(raw, INT, ARGUMENTS(INT, INT));
  ctf_dict_t* dict = open_raw(raw);
  ck_assert_int_eq(name_length(dict, INT), NAME_LIMIT);
  assert_fails(dict, name_length(dict, 2), ECTF_CORRUPT);
}

CONFINED_TEST(a_type_name_of_endless_brackets, 1) {
  raw_buffer text = {0};
  raw_put_bytes(&text, "int ", 4);
  for (int i = 0; i < 1000000; i++)
    raw_put_bytes(&text, "(*", 2);
  ctf_dict_t* dict = open_raw(new_unit("a.c"));
  assert_fails(dict, ctf_lookup_by_name(dict, listing_text(&text)), ECTF_NOTYPE);
  assert_contains(list_diagnostics(dict), "more parentheses than the limit of 128");
}

/* In base 67, "1t" and "21" are the same number, and so is any equally long run of them. */
CONFINED_TEST(names_that_collide_in_the_gnu_hash, 1) {
  enum { COUNT = 100000, PAIRS = 17 };
  raw_dict* raw = new_unit("a.c");
  char name[(2 * PAIRS) + 1] = "";
  for (int i = 0; i < COUNT; i++) {
    for (int pair = 0; pair < PAIRS; pair++)
      strcpy(name + (2 * pair), (i >> (PAIRS - 1 - pair)) & 1 ? "21" : "1t");
    raw_object_symbol(raw, name, INT);
  }
  ctf_dict_t* dict = link_member(linked(KEEP_SYMBOLS, UNITS(raw)), NULL);
  ck_assert_int_eq(count_dumped(dict, CTF_SECT_OBJT), COUNT);
  assert_id(ctf_lookup_by_symbol_name(dict, name), INT);
}

/* Hashing each use would read 400 GB. */
CONFINED_TEST(one_long_name_used_often, 6) {
  enum { USES = 100000 };
  const char* name = scratch_format("%0*d", 4 << 20, 0);
  raw_dict* raw = new_unit("a.c");
  raw_force_name(raw, "long", raw_name(raw, name));
  raw_member* members = scratch_alloc(USES * sizeof *members);
  for (int i = 0; i < USES; i++) {
    members[i] = (raw_member){"long", INT, 0};
    if (row == 0)
      raw_typedef(raw, "long", INT);
    else if (row == 1)
      raw_enum(raw, NULL, 4, ENUMERATORS({"long", i}));
    else if (row == 2)
      raw_variable(raw, "long", INT);
    else if (row == 3)
      raw_object_symbol(raw, "long", INT);
    else if (row == 4)
      raw_label(raw, "long", INT);
  }
  raw_union(raw, NULL, 4, members, row == 5 ? USES : 10);
  assert_error(open_error(raw_finish(raw), NULL), ECTF_CORRUPT);
  assert_contains(list_diagnostics(NULL), "names add up to more than the limit");
}

CONFINED_TEST(one_long_name_for_many_symbols, 1) {
  enum { USES = 100000 };
  raw_symtab* table = raw_symtab_new();
  raw_symbol(table, scratch_format("%0*d", 4 << 20, 0), STT_OBJECT);
  Elf64_Sym* symbols = scratch_alloc(USES * sizeof *symbols);
  raw_dict* raw = new_unit("a.c");
  for (int i = 0; i < USES; i++) {
    memcpy(&symbols[i], table->entries.data + sizeof *symbols, sizeof *symbols);
    raw_object_symbol(raw, NULL, INT);
  }
  table->symbols.cts_data = symbols;
  table->symbols.cts_size = USES * sizeof *symbols;
  ctf_dict_t* dict = open_bytes(raw_finish(raw), table);
  assert_fails(dict, ctf_lookup_by_symbol_name(dict, "other"), ECTF_CORRUPT);
}

/* Each archive's names reach to the end of the section. */
CONFINED_TEST(joined_archives_before_a_long_tail, 1) {
  enum { ARCHIVES = 20000, TAIL = 64 << 20 };
  const byte_span empty = raw_archive(CTF_MODEL_LP64, NULL, 0);
  raw_buffer section = {0};
  for (int i = 0; i < ARCHIVES; i++)
    raw_put_bytes(&section, empty.data, RAW_ARCHIVE_HEADER_SIZE);
  raw_put_bytes(&section, memset(scratch_alloc(TAIL), 'x', TAIL), TAIL);
  ctf_archive_t* archive = open_archive((byte_span){section.data, section.size}, NULL);
  ck_assert_int_eq(count_types(open_member(archive, NULL)), 0);
}
