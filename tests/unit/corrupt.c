/* Damage below the header gets an error that says where it is, and never a crash. */
#include "testing.h"

/* Leaves the next record at offset 0x1c. */
static raw_dict* two_types(raw_format format) {
  raw_dict* raw = raw_new_as(format);
  raw_pointer(raw, raw_int(raw, "int", 4));
  return raw;
}

static void assert_overrun(const raw_dict* raw, const char* place) {
  assert_error(open_error(raw_finish(raw), NULL), ECTF_CORRUPT);
  assert_contains(list_diagnostics(NULL), place);
}

static const struct {
  int kind;
  uint32_t vlen;
} with_tails[] = {{CTF_K_INTEGER, 0},  {CTF_K_FLOAT, 0},  {CTF_K_ARRAY, 0},        {CTF_K_SLICE, 0},
                  {CTF_K_FUNCTION, 1}, {CTF_K_STRUCT, 1}, {CTF_K_UNION, 0xffffff}, {CTF_K_ENUM, 1}};

TEST_EACH(a_record_may_not_lack_its_tail, 4 * COUNT_OF(with_tails)) {
  raw_dict* raw = two_types(
      (raw_format){.version = 4, .big_endian = (row & 1) != 0, .compressed = (row & 2) != 0});
  raw_record(raw, with_tails[row / 4].kind, "cut", with_tails[row / 4].vlen, 4);
  assert_overrun(raw, "type section, offset 0x1c");
}

TEST_EACH(a_record_may_not_be_cut_short, 4) {
  raw_dict* raw = two_types(raw_new()->format);
  raw_struct(raw, "huge", UINT64_C(1) << 33, NULL, 0);
  raw->sections[RAW_TYPES].size -= 4 * ((size_t)row + 1);
  assert_overrun(raw, "type section, offset 0x1c");
}

TEST(a_version_1_overrun_is_placed_as_in_the_file) {
  raw_dict* raw = two_types((raw_format){.version = 1});
  raw_record(raw, CTF_K_STRUCT, "cut", 3, 12);
  assert_overrun(raw, "type section, offset 0x14");
}

TEST(a_header_may_not_claim_gigabytes_for_a_few_bytes) {
  raw_dict* raw = two_types(raw_new()->format);
  byte_span bytes = raw_finish(raw);
  RAW_SET_HEADER(bytes, cth_strlen, 0xfffffff0);
  assert_error(open_error(bytes, NULL), ECTF_CORRUPT);
  raw->format.compressed = true;
  bytes = raw_finish(raw);
  RAW_SET_HEADER(bytes, cth_strlen, 0xfffffff0);
  assert_error(open_error(bytes, NULL), ECTF_CORRUPT);
  assert_contains(list_diagnostics(NULL), "error: ");
}

static raw_dict* sample(raw_format format) {
  raw_dict* raw = two_types(format);
  ctf_id_t inner = raw_union(raw, NULL, 4, MEMBERS({"u", 1, 0}));
  raw_typedef(raw, "t", raw_struct(raw, "s", 16, MEMBERS({"p", 2, 0}, {"", inner, 64})));
  raw_const(raw, raw_array(raw, raw_enum(raw, "e", 4, ENUMERATORS({"A", 1})), 2));
  if (format.version == 4) {
    raw_slice(raw, 1, 1, 0, 3);
    raw_object_symbol(raw, "o", 1);
    raw_function_symbol(raw, "f", raw_function(raw, 1, ARGUMENTS(2)));
  }
  raw_label(raw, "l", 1);
  raw_variable(raw, "v", 4);
  return raw;
}

static byte_span sample_archive(void) {
  raw_dict* child = raw_new_child();
  raw_pointer(child, 4);
  return raw_archive(CTF_MODEL_NATIVE, ARCHIVE_MEMBERS({".ctf", raw_finish(sample(child->format))},
                                                       {"child", raw_finish(child)}));
}

static const struct {
  size_t offset;
  uint64_t value;
} archive_damage[] = {
    {16, 1000},                                       /* Member count. */
    {16, (UINT64_C(1) << 60) + 1},                    /* One whose table size wraps. */
    {24, 100000},                                     /* Start of the names. */
    {32, UINT64_MAX - 7},                             /* Start of the dicts. */
    {RAW_ARCHIVE_HEADER_SIZE, UINT64_C(1) << 32},     /* A name's offset. */
    {RAW_ARCHIVE_HEADER_SIZE + 8, UINT64_C(1) << 32}, /* A dict's offset. */
    {RAW_ARCHIVE_HEADER_SIZE + 2 * RAW_ARCHIVE_ENTRY_SIZE, 100000}, /* A dict's size. */
};

TEST_EACH(archive_offsets_are_checked, COUNT_OF(archive_damage)) {
  byte_span bytes = sample_archive();
  raw_store(bytes.data + archive_damage[row].offset, 8, archive_damage[row].value, false);
  int error = 0;
  ctf_archive_t* archive = ctf_arc_bufopen(ctf_section(bytes), NULL, NULL, &error);
  if (archive != NULL)
    ck_assert_ptr_null(ctf_dict_open(keep_archive(archive), ".ctf", &error));
  assert_error(error, ECTF_CORRUPT);
  const char* message = list_diagnostics(NULL);
  assert_contains(message, "archive");
  assert_contains(message, "offset 0x");
}

TEST(archive_members_may_name_each_other_as_parents) {
  raw_dict* one = raw_new();
  raw_dict* other = raw_new();
  raw_set_parent(one, "other");
  raw_set_parent(other, "one");
  ctf_archive_t* archive =
      open_archive(raw_archive(CTF_MODEL_NATIVE, ARCHIVE_MEMBERS({"one", raw_finish(one)},
                                                                 {"other", raw_finish(other)})),
                   NULL);
  int error = 0;
  ctf_dict_t* dict = ctf_dict_open(archive, "one", &error);
  if (dict == NULL) {
    assert_error(error, ECTF_CORRUPT);
    list_diagnostics(NULL);
  } else {
    assert_fails(dict, ctf_lookup_by_name(keep_dict(dict), "int"), ECTF_NOTYPE);
  }
}

/* Dumping touches every string and runs most queries on every type. */
static void dump_everything(ctf_dict_t* dict) {
  for (int section = CTF_SECT_HEADER; section <= CTF_SECT_STR; section++) {
    ctf_dump_state_t* state = NULL;
    for (char* item;
         (item = ctf_dump(dict, &state, (ctf_sect_names_t)section, NULL, NULL)) != NULL;)
      free(item);
    ck_assert_ptr_null(state);
  }
  ctf_lookup_by_name(dict, "struct s *");
  ctf_lookup_enumerator(dict, "A", NULL);
  ctf_lookup_variable(dict, "v");
  ctf_lookup_by_symbol_name(dict, "f");
}

/* Returns whether the first member opened. Any failure must come with a code. */
static bool survives(ctf_archive_t* archive, int error) {
  static const char* const names[] = {"child", ".ctf"};
  bool opened = false;
  for (size_t i = 0; archive != NULL && i < COUNT_OF(names); i++) {
    error = 0;
    ctf_dict_t* dict = ctf_dict_open(archive, names[i], &error);
    opened = dict != NULL;
    if (opened)
      dump_everything(dict);
    ctf_dict_close(dict);
  }
  ck_assert(opened || error != 0);
  ctf_arc_close(archive);
  list_diagnostics(NULL);
  return opened;
}

static bool survives_in_memory(byte_span bytes) {
  int error = 0;
  ctf_archive_t* archive = ctf_arc_bufopen(ctf_section(bytes), NULL, NULL, &error);
  return survives(archive, error);
}

static bool survives_as_a_file(byte_span bytes) {
  int error = 0;
  ctf_archive_t* archive = ctf_open(scratch_file(bytes), NULL, &error);
  return survives(archive, error);
}

static void damage_each_byte(byte_span bytes, bool (*try_bytes)(byte_span)) {
  static const unsigned char masks[] = {0x01, 0x04, 0x80, 0xff};
  ck_assert(try_bytes(bytes));
  for (size_t i = 0; i < bytes.size; i++) {
    for (size_t m = 0; m < COUNT_OF(masks); m++) {
      bytes.data[i] ^= masks[m];
      try_bytes(bytes);
      bytes.data[i] ^= masks[m];
    }
  }
}

TEST_EACH(every_truncation_of_a_dict_is_refused, 16) {
  byte_span bytes = raw_finish(sample(raw_format_at(row)));
  for (size_t size = 0; size < bytes.size; size++)
    ck_assert_msg(!survives_in_memory(scratch_copy(bytes.data, size, 0)), "opened %zu bytes", size);
}

TEST(every_truncation_of_an_archive_is_survived) {
  byte_span bytes = sample_archive();
  /* The names come last, so any cut loses the last member's. */
  for (size_t size = 0; size < bytes.size; size++) {
    int error = 0;
    ctf_archive_t* archive =
        ctf_arc_bufopen(ctf_section(scratch_copy(bytes.data, size, 0)), NULL, NULL, &error);
    if (archive != NULL)
      ck_assert_ptr_null(ctf_dict_open(archive, "child", NULL));
    survives(archive, error);
  }
}

TEST_EACH(any_damaged_byte_of_a_dict_is_survived, 8) {
  damage_each_byte(raw_finish(sample(raw_format_at(row))), survives_in_memory);
}

TEST(any_damaged_byte_of_an_archive_is_survived) {
  damage_each_byte(sample_archive(), survives_in_memory);
}

TEST(any_damaged_byte_of_an_object_file_is_survived) {
  raw_dict* raw = two_types(raw_new()->format);
  raw_object_symbol(raw, NULL, 1);
  raw_symtab* symtab = raw_symtab_new_as((raw_elf_class){.is_64_bit = false, .big_endian = true});
  raw_symbol(symtab, "o", STT_OBJECT);
  damage_each_byte(raw_elf((raw_elf_contents){
                       .elf_class = symtab->elf_class, .ctf = raw_finish(raw), .symtab = symtab}),
                   survives_as_a_file);
}
