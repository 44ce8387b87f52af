/* Fields, places and values. The layouts are those that gcc gives the C in the comments. */
#include <ctf-ext.h>
#include <errno.h>

#include "building.h"

typedef struct {
  ctf_dict_t* dict;
  ctf_id_t type;
} sample;

/* struct sample { short id; int low : 3; unsigned high : 9; union { int n; char text[4]; };
                   short grid[2][2]; double* next; } */
static sample sample_struct(void) {
  raw_dict* raw = raw_new();
  const ctf_id_t integer = raw_int(raw, "int", 4);
  const ctf_id_t word =
      raw_scalar(raw, CTF_K_INTEGER, "unsigned int", 4, (ctf_encoding_t){0, 0, 32});
  const ctf_id_t half = raw_int(raw, "short", 2);
  const ctf_id_t text = raw_array(raw, raw_int(raw, "char", 1), 4);
  const ctf_id_t either = raw_union(raw, NULL, 4, MEMBERS({"n", integer, 0}, {"text", text, 0}));
  const ctf_id_t low = raw_slice(raw, integer, 1, 0, 3);
  const ctf_id_t high = raw_slice(raw, word, 2, 0, 9);
  const ctf_id_t grid = raw_array(raw, raw_array(raw, half, 2), 2);
  const ctf_id_t next = raw_pointer(raw, raw_double(raw));
  const ctf_id_t type =
      raw_struct(raw, "sample", 24,
                 MEMBERS({"id", half, 0}, {"low", low, 16}, {"high", high, 19}, {"", either, 32},
                         {"grid", grid, 64}, {"next", next, 128}));
  ctf_dict_t* dict = open_raw(raw);
  assert_ok(dict, ctf_setmodel(dict, CTF_MODEL_LP64));
  return (sample){dict, type};
}

/* {-2, -3, 300, {.text = "ab"}, {{1, 2}, {3, 4}}, (double*)0x10} on x86-64 and on PowerPC. */
static const struct {
  unsigned flag;
  unsigned char bytes[24];
} machines[] = {
    {CTF_EXT_VALUE_LITTLE, {0xfe, 0xff, 0x65, 0x09, 'a', 'b', 0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 0x10}},
    {CTF_EXT_VALUE_BIG,
     {0xff, 0xfe, 0xb2, 0xc0, 'a', 'b', 0, 0, 0, 1, 0, 2, 0, 3, 0, 4, [23] = 0x10}},
};

static ctf_ext_place_t place_of(sample s, const char* path) {
  ctf_ext_place_t place;
  assert_ok(s.dict, ctf_ext_path_place(s.dict, s.type, path, &place));
  return place;
}

static const char* formatted(sample s, const char* path, const void* data, size_t size,
                             size_t flags) {
  const ctf_ext_place_t place = place_of(s, path);
  const ctf_ext_value_options_t options = {.size = sizeof options, .flags = flags};
  return scratch_string(ctf_ext_format_value(s.dict, &place, data, size, &options));
}

TEST(fields_have_their_bits_and_holes) {
  const sample s = sample_struct();
  ctf_ext_field_t fields[5] = {[4].bits = 77};
  uint64_t padding = 1;
  ck_assert_int_eq(ctf_ext_type_fields(s.dict, s.type, fields, 4, &padding), 6);
  assert_text(fields[2].name, "high");
  ck_assert(fields[2].is_bit_field && fields[2].bit_offset == 19 && fields[2].bits == 9);
  ck_assert(!fields[3].is_bit_field && fields[3].is_described && fields[3].hole_bits == 4);
  ck_assert(padding == 0 && fields[4].bits == 77);
  assert_fails(s.dict, ctf_ext_type_fields(s.dict, 1, NULL, 0, NULL), ECTF_NOTSOU);
}

TEST_EACH(scalars_are_read_in_either_order, COUNT_OF(machines)) {
  static const struct {
    const char* path;
    int kind;
    int64_t value;
  } expected[] = {{"id", CTF_EXT_SCALAR_SIGNED, -2},        {"low", CTF_EXT_SCALAR_SIGNED, -3},
                  {"high", CTF_EXT_SCALAR_UNSIGNED, 300},   {"text[1]", CTF_EXT_SCALAR_SIGNED, 'b'},
                  {"grid[1][0]", CTF_EXT_SCALAR_SIGNED, 3}, {"next", CTF_EXT_SCALAR_POINTER, 16}};
  const sample s = sample_struct();
  for (size_t at = 0; at < COUNT_OF(expected); at++) {
    const ctf_ext_place_t place = place_of(s, expected[at].path);
    ctf_ext_scalar_t got;
    assert_ok(s.dict, ctf_ext_read_scalar(s.dict, &place, machines[row].bytes, 24,
                                          machines[row].flag, &got));
    ck_assert_int_eq(got.kind, expected[at].kind);
    ck_assert_int_eq((int64_t)got.low, expected[at].value);
    ck_assert_int_eq((int64_t)got.high, -(expected[at].value < 0));
  }
  assert_text(
      formatted(s, "grid", machines[row].bytes, 16, machines[row].flag | CTF_EXT_VALUE_JSON),
      "[[1, 2], [3, 4]]");
}

TEST(a_value_is_an_initialiser) {
  assert_text(formatted(sample_struct(), NULL, machines[0].bytes, 24, CTF_EXT_VALUE_LITTLE),
              "{.id = -2, .low = -3, .high = 300, .n = 25185, .text = \"ab\", "
              ".grid = {{1, 2}, {3, 4}}, .next = (void *)0x10}");
}

TEST(nothing_is_read_beyond_the_size) {
  const sample s = sample_struct();
  const unsigned char* data = machines[0].bytes;
  ctf_ext_place_t place = place_of(s, "high");
  assert_ok(s.dict, ctf_ext_read_scalar(s.dict, &place, data, 4, 0, NULL));
  assert_fails(s.dict, ctf_ext_read_scalar(s.dict, &place, data, 3, 0, NULL), ERANGE);
  place = place_of(s, NULL);
  assert_null(s.dict, ctf_ext_format_value(s.dict, &place, data, 23, NULL), ERANGE);
  assert_fails(s.dict, ctf_ext_read_scalar(s.dict, &place, data, 24, 0, NULL), ECTF_NOTINTFP);
  place.bits = 8;
  assert_null(s.dict, ctf_ext_format_value(s.dict, &place, data, 1, NULL), EINVAL);
  place.bit_offset = UINT64_MAX - 3;
  assert_null(s.dict, ctf_ext_format_value(s.dict, &place, data, 24, NULL), ERANGE);
  assert_null(s.dict, ctf_ext_format_value(s.dict, NULL, data, 24, NULL), EINVAL);
  place = place_of(s, "id");
  assert_fails(
      s.dict,
      ctf_ext_read_scalar(s.dict, &place, data, 24, CTF_EXT_VALUE_LITTLE | CTF_EXT_VALUE_BIG, NULL),
      EINVAL);
}

TEST(a_member_beyond_its_struct_is_not_read) {
  raw_dict* raw = raw_new();
  const ctf_id_t real = raw_double(raw);
  const ctf_id_t type = raw_struct(raw, "s", 4, MEMBERS({"d", real, 0}, {"far", real, UINT32_MAX}));
  assert_text(
      formatted((sample){open_raw(raw), type}, "", machines[0].bytes, 24, CTF_EXT_VALUE_JSON),
      "{\"d\": null, \"far\": null}");
}

TEST(a_wrong_path_says_why) {
  const sample s = sample_struct();
  assert_fails(s.dict, ctf_ext_path_place(s.dict, s.type, "none", NULL), ECTF_NOMEMBNAM);
  assert_fails(s.dict, ctf_ext_path_place(s.dict, s.type, "next.x", NULL), ECTF_NOTSOU);
  assert_fails(s.dict, ctf_ext_path_place(s.dict, s.type, "next[0]", NULL), ECTF_NOTARRAY);
  assert_fails(s.dict, ctf_ext_path_place(s.dict, s.type, "grid[2]", NULL), ERANGE);
  assert_fails(s.dict, ctf_ext_path_place(s.dict, s.type, "grid[99999999999999999999]", NULL),
               ERANGE);
  assert_fails(s.dict, ctf_ext_path_place(s.dict, s.type, "grid[1", NULL), ECTF_SYNTAX);
  assert_fails(s.dict, ctf_ext_path_place(s.dict, s.type, "id.", NULL), ECTF_SYNTAX);
  assert_contains(list_diagnostics(s.dict), "struct sample has no member 'none'");
}

/* Each is -1.5 by the definition of its format, with the most significant byte first. */
static const struct {
  const char* name;
  uint32_t size;
  unsigned char bytes[16];
} floats[] = {{"_Float16", 2, {0xbe}},
              {"__bf16", 2, {0xbf, 0xc0}},
              {"float", 4, {0xbf, 0xc0}},
              {"double", 8, {0xbf, 0xf8}},
              {"_Float128", 16, {0xbf, 0xff, 0x80}},
              {"__ibm128", 16, {0xbf, 0xf0, [8] = 0xbf, 0xe0}}};

TEST_EACH(floats_of_other_machines_are_read, COUNT_OF(floats)) {
  raw_dict* raw = raw_new();
  const ctf_id_t type = raw_scalar(raw, CTF_K_FLOAT, floats[row].name, floats[row].size,
                                   (ctf_encoding_t){CTF_FP_SINGLE, 0, 8 * floats[row].size});
  const sample s = {open_raw(raw), type};
  const ctf_ext_place_t place = place_of(s, NULL);
  ctf_ext_scalar_t got;
  assert_ok(s.dict,
            ctf_ext_read_scalar(s.dict, &place, floats[row].bytes, 16, CTF_EXT_VALUE_BIG, &got));
  ck_assert(got.kind == CTF_EXT_SCALAR_REAL && got.real == -1.5);
}

TEST(a_bit_int_has_its_own_width) {
  raw_dict* raw = raw_new();
  const ctf_id_t small =
      raw_scalar(raw, CTF_K_INTEGER, "_BitInt(20)", 4, (ctf_encoding_t){CTF_INT_SIGNED, 0, 20});
  const ctf_id_t wide =
      raw_scalar(raw, CTF_K_INTEGER, "unsigned _BitInt(130)", 24, (ctf_encoding_t){0, 0, 130});
  ctf_dict_t* dict = open_raw(raw);
  const unsigned char data[24] = {[2] = 0x58, [16] = 0xf2};
  assert_text(formatted((sample){dict, small}, NULL, data, 4, CTF_EXT_VALUE_LITTLE), "-524288");
  assert_text(
      formatted((sample){dict, wide}, NULL, data, 24, CTF_EXT_VALUE_LITTLE | CTF_EXT_VALUE_HEX),
      "0x200000000000000000000000000580000uwb");
  assert_text(scratch_string(ctf_ext_type_declaration(dict, small, "x")), "_BitInt(20) x");
  const ctf_ext_place_t place = place_of((sample){dict, wide}, NULL);
  assert_fails(dict, ctf_ext_read_scalar(dict, &place, data, 24, 0, NULL), EOVERFLOW);
}
