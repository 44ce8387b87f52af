/* Sizes and alignments on which GNU and the compiler disagree. */
#include "testing.h"

#include <elf.h>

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

/* GNU's answer is the first member's alignment. */
static void assert_in_doubt(ctf_dict_t* dict, ctf_id_t type, ssize_t like_gnu) {
  if (in_gnu_mode())
    ck_assert_int_eq(ctf_type_align(dict, type), like_gnu);
  else
    assert_fails(dict, ctf_type_align(dict, type), ECTF_NONREPRESENTABLE);
}

typedef struct __attribute__((packed)) {
  short first;
  int second;
} packed_like_pack2;

TEST(a_layout_that_two_packings_give_has_no_alignment) {
  raw_dict* raw = scalars();
  ctf_id_t id = DESCRIBE(raw, packed_like_pack2, SHORT, INT);
  ctf_id_t array = raw_array(raw, id, 2);
  ctf_dict_t* dict = open_raw(raw);
  assert_in_doubt(dict, id, 2);
  assert_in_doubt(dict, array, 2);
  ck_assert_int_eq(ctf_type_size(dict, array), sizeof(packed_like_pack2[2]));
}

TEST(a_member_whose_alignment_is_in_doubt_is_still_added) {
  raw_dict* raw = scalars();
  ctf_id_t inner = DESCRIBE(raw, packed_like_pack2, SHORT, INT);
  ctf_dict_t* dict = open_raw(raw);
  ctf_id_t outer = ctf_add_struct(dict, CTF_ADD_ROOT, "outer");
  ck_assert_int_eq(ctf_add_member(dict, outer, "lead", CHAR), 0);
  ck_assert_int_eq(ctf_add_member(dict, outer, "inner", inner), 0);
  ctf_membinfo_t info;
  ck_assert_int_eq(ctf_member_info(dict, outer, "inner", &info), 0);
  ck_assert_uint_eq(info.ctm_offset, 16);
}

TEST_EACH(a_member_of_no_known_type_matters_if_it_has_room_to, 3) {
  typedef struct {
    int first;
    short second;
  } narrow;
  typedef struct {
    char first;
    char second;
  } pair;
  raw_dict* raw = scalars();
  ctf_id_t vague = row == 0   ? 0
                   : row == 1 ? raw_unknown(raw, "u")
                              : raw_forward(raw, "f", CTF_K_STRUCT);
  ctf_id_t behind_int = DESCRIBE(raw, narrow, INT, vague);
  ctf_id_t behind_char = DESCRIBE(raw, pair, CHAR, vague);
  ctf_id_t roomy = raw_union(raw, NULL, 16, MEMBERS({"i", INT, 0}, {"vague", vague, 0}));
  ctf_dict_t* dict = open_raw(raw);
  ck_assert_int_eq(ctf_type_align(dict, behind_int), __alignof__(narrow));
  ck_assert_int_eq(ctf_type_align(dict, behind_char), __alignof__(pair));
  assert_fails(dict, ctf_type_align(dict, roomy),
               in_gnu_mode() && row == 2 ? ECTF_INCOMPLETE : ECTF_NONREPRESENTABLE);
}

TEST(a_size_that_gnus_linker_grew_shows_no_packing) {
  typedef struct {
    unsigned low : 9;
    unsigned high : 23;
  } flags;
  raw_dict* raw = scalars();
  ctf_id_t low = raw_slice(raw, INT, 2, 0, 9);
  ctf_id_t high = raw_slice(raw, INT, 4, 0, 23);
  ctf_id_t id = raw_struct(raw, NULL, 5, MEMBERS({"low", low, 0}, {"high", high, 9}));
  ck_assert_int_eq(ctf_type_align(open_raw(raw), id), in_gnu_mode() ? 2 : __alignof__(flags));
}

/* illumos gives the integer of a bit-field only the bytes that its bits need. */
TEST_EACH(a_bit_field_aligns_like_the_type_in_its_name, 4) {
  enum colour { RED };
  __extension__ typedef struct { unsigned only : 8; } of_int;
  __extension__ typedef struct { unsigned short only : 3; } of_short;
  __extension__ typedef struct { enum colour only : 2; } of_enum;
  __extension__ typedef struct { unsigned char only : 2; } of_char;
  static const struct {
    const char* name;
    unsigned bits;
    size_t size, alignment;
  } rows[] = {
      {"unsigned int:8", 8, sizeof(of_int), __alignof__(of_int)},
      {"unsigned short:3", 3, sizeof(of_short), __alignof__(of_short)},
      {"colour:2", 2, sizeof(of_enum), __alignof__(of_enum)},
      {"unsigned char:2", 2, sizeof(of_char), __alignof__(of_char)},
  };
  raw_dict* raw = scalars();
  raw_enum(raw, "colour", sizeof(enum colour), ENUMERATORS({"RED", RED}));
  ctf_id_t field = raw_scalar(hidden(raw), CTF_K_INTEGER, rows[row].name, 1,
                              (ctf_encoding_t){0, 0, rows[row].bits});
  ctf_id_t id = raw_struct(raw, NULL, rows[row].size, MEMBERS({"only", field, 0}));
  ck_assert_int_eq(ctf_type_align(open_raw(raw), id), in_gnu_mode() ? 1 : rows[row].alignment);
}

static ctf_dict_t* open_for_machine(const raw_dict* raw, uint16_t machine) {
  byte_span elf =
      raw_elf((raw_elf_contents){.elf_class = {.is_64_bit = true}, .ctf = raw_finish(raw)});
  raw_store(elf.data + offsetof(Elf64_Ehdr, e_machine), 2, machine, false);
  return open_member(keep_archive(ctf_open(scratch_file(elf), NULL, NULL)), NULL);
}

/* Debian 12 has no compiler for these two. The values are their processor supplements'. */
TEST_EACH(ia64_and_loongarch_align_scalars_by_their_size, 2) {
  enum { LOONGARCH = 258 };
  raw_dict* raw = scalars();
  ctf_id_t real = raw_double(raw);
  ctf_id_t wide = raw_int(raw, "__int128", 16);
  ctf_dict_t* dict = open_for_machine(raw, row == 0 ? EM_IA_64 : LOONGARCH);
  ck_assert_int_eq(ctf_type_align(dict, real), 8);
  ck_assert_int_eq(ctf_type_align(dict, wide), 16);
}

TEST(an_unknown_machine_has_only_the_alignments_that_its_layouts_prove) {
  raw_dict* raw = scalars();
  ctf_id_t pointer = raw_pointer(raw, INT);
  ctf_id_t bare = raw_struct(raw, NULL, 4, MEMBERS({"i", INT, 0}));
  ctf_id_t padded = raw_struct(raw, NULL, 8, MEMBERS({"c", CHAR, 0}, {"i", INT, 32}));
  ctf_dict_t* dict = open_for_machine(raw, EM_VAX);
  ck_assert_int_eq(ctf_type_align(dict, CHAR), 1);
  assert_in_doubt(dict, INT, 4);
  assert_in_doubt(dict, pointer, 8);
  assert_in_doubt(dict, bare, 4);
  ck_assert_int_eq(ctf_type_align(dict, padded), in_gnu_mode() ? 1 : 4);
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
