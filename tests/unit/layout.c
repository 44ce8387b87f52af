/* Sizes and alignments on which GNU and the compiler disagree. */
#include "testing.h"

enum { CHAR = 1, SHORT, INT };

static raw_dict* scalars(void) {
  raw_dict* raw = raw_new();
  raw_int(raw, "char", 1);
  raw_int(raw, "short", 2);
  raw_int(raw, "int", 4);
  return raw;
}

/* Describes a two-member struct as this compiler lays it out. */
#define DESCRIBE(raw, type, first_type, second_type)                                               \
  raw_struct(                                                                                      \
      raw, NULL, sizeof(type),                                                                     \
      MEMBERS({"first", first_type, 0}, {"second", second_type, 8 * offsetof(type, second)}))

TEST(a_struct_is_aligned_like_its_strictest_member) {
  typedef struct {
    char first;
    int second;
  } inner;
  typedef struct {
    short first;
    inner second[2];
  } outer;
  raw_dict* raw = scalars();
  ctf_id_t inner_id = DESCRIBE(raw, inner, CHAR, INT);
  ctf_id_t array_id = raw_array(raw, inner_id, 2);
  ctf_id_t outer_id = DESCRIBE(raw, outer, SHORT, array_id);
  ctf_dict_t* dict = open_raw(raw);
  ck_assert_int_eq(ctf_type_align(dict, inner_id), in_gnu_mode() ? 1 : __alignof__(inner));
  ck_assert_int_eq(ctf_type_align(dict, array_id), in_gnu_mode() ? 1 : __alignof__(inner));
  ck_assert_int_eq(ctf_type_align(dict, outer_id), in_gnu_mode() ? 2 : __alignof__(outer));
}

TEST(a_size_that_shows_packing_lowers_the_alignment) {
  typedef struct __attribute__((packed)) {
    int first;
    char second;
  } packed;
#pragma pack(push, 2)
  typedef struct {
    int first;
    char second;
  } half_packed;
#pragma pack(pop)
  raw_dict* raw = scalars();
  ctf_id_t packed_id = DESCRIBE(raw, packed, INT, CHAR);
  ctf_id_t half_id = DESCRIBE(raw, half_packed, INT, CHAR);
  ctf_dict_t* dict = open_raw(raw);
  ck_assert_int_eq(ctf_type_align(dict, packed_id), in_gnu_mode() ? 4 : __alignof__(packed));
  ck_assert_int_eq(ctf_type_align(dict, half_id), in_gnu_mode() ? 4 : __alignof__(half_packed));
}

TEST(an_offset_that_shows_packing_lowers_the_alignment) {
  typedef struct __attribute__((packed)) {
    short a;
    char b;
    int c;
    char d;
  } packed;
  raw_dict* raw = scalars();
  ctf_id_t id = raw_struct(raw, NULL, sizeof(packed),
                           MEMBERS({"a", SHORT, 0}, {"b", CHAR, 16},
                                   {"c", INT, 8 * offsetof(packed, c)}, {"d", CHAR, 56}));
  ck_assert_int_eq(ctf_type_align(open_raw(raw), id), in_gnu_mode() ? 2 : __alignof__(packed));
}

TEST(a_bit_field_aligns_its_struct_like_its_base_type) {
  typedef struct {
    int low : 3;
    int high : 5;
  } flags;
  raw_dict* raw = scalars();
  ctf_id_t low = raw_slice(raw, INT, 1, 0, 3);
  ctf_id_t high = raw_slice(raw, INT, 1, 0, 5);
  ctf_id_t id = raw_struct(raw, NULL, sizeof(flags), MEMBERS({"low", low, 0}, {"high", high, 3}));
  ck_assert_int_eq(ctf_type_align(open_raw(raw), id), in_gnu_mode() ? 1 : __alignof__(flags));
}

TEST(a_union_is_aligned_like_its_strictest_member) {
  raw_dict* raw = scalars();
  ctf_id_t id = raw_union(raw, NULL, 4, MEMBERS({"c", CHAR, 0}, {"i", INT, 0}, {"s", SHORT, 0}));
  ck_assert_int_eq(ctf_type_align(open_raw(raw), id), 4);
}

TEST(gnu_gives_an_empty_struct_no_alignment) {
  __extension__ typedef struct {
  } empty;
  raw_dict* raw = scalars();
  ctf_id_t id = raw_struct(raw, NULL, 0, NULL, 0);
  ck_assert_int_eq(ctf_type_align(open_raw(raw), id), in_gnu_mode() ? 0 : __alignof__(empty));
}

TEST_EACH(an_enum_has_its_recorded_size, 4) {
  int size = 1 << row;
  int expected = in_gnu_mode() ? 4 : size;
  raw_dict* raw = scalars();
  ctf_id_t id = raw_enum(raw, "e", (uint32_t)size, ENUMERATORS({"A", 1}));
  ctf_id_t array = raw_array(raw, id, 3);
  ctf_dict_t* dict = open_bytes(raw_finish(raw), raw_symtab_new());
  ck_assert_int_eq(ctf_type_size(dict, id), expected);
  ck_assert_int_eq(ctf_type_align(dict, id), expected);
  ck_assert_int_eq(ctf_type_size(dict, array), (ssize_t)3 * expected);
}

TEST_EACH(a_32_bit_object_has_32_bit_pointers, 2) {
  raw_dict* raw = scalars();
  ctf_id_t pointer = raw_pointer(raw, INT);
  byte_span ctf = raw_finish(raw);
  /* A linker records its own model in the archive, not its target's. */
  bool archived = row == 1;
  if (archived)
    ctf = raw_archive(CTF_MODEL_LP64, ARCHIVE_MEMBERS({".ctf", ctf}));
  const char* path =
      scratch_file(raw_elf((raw_elf_contents){.elf_class = {.is_64_bit = false}, .ctf = ctf}));
  ctf_dict_t* dict = open_member(keep_archive(ctf_open(path, NULL, NULL)), NULL);

  int gnu_model = archived ? CTF_MODEL_LP64 : CTF_MODEL_NATIVE;
  int model = in_gnu_mode() ? gnu_model : CTF_MODEL_ILP32;
  ck_assert_int_eq(ctf_getmodel(dict), model);
  ck_assert_int_eq(ctf_type_size(dict, pointer), model == CTF_MODEL_LP64 ? 8 : 4);
}
