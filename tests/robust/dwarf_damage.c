/* DWARF that loops, points astray, stops short, or is of an unknown kind. */
#include "confined.h"
#include "dwarf_calls.h"

enum { FIRST = INT + 1, SECOND, THIRD, SIGNATURE = 0x1234 };

static conversion converted_unit(raw_dwarf* dwarf, size_t form) {
  raw_unit_end(dwarf);
  return convert_dwarf(dwarf, form);
}

/* Gives NULL if the file was refused as damaged. */
static ctf_dict_t* unless_corrupt(conversion result) {
  if (result.archive != NULL)
    return dict_of(result);
  assert_refusal(result, ECTF_CORRUPT, "");
  return NULL;
}

/* ---- Loops ---- */

static const unsigned looping_tags[] = {DW_TAG_typedef,       DW_TAG_const_type,
                                        DW_TAG_volatile_type, DW_TAG_restrict_type,
                                        DW_TAG_atomic_type,   DW_TAG_array_type};
enum { LOOPING_TAGS = COUNT_OF(looping_tags), LOOP_USES = 4 };

static void put_link(raw_dwarf* dwarf, unsigned label, unsigned tag, unsigned target) {
  const raw_attribute name = tag == DW_TAG_typedef ? NAMED("link") : (raw_attribute){0};
  raw_die(dwarf, label, tag, tag == DW_TAG_array_type,
          RAW_LIST(raw_attribute, name, TYPED(target)));
  if (tag == DW_TAG_array_type) {
    DIE(dwarf, 0, subrange_type, AT(count, data1, 2));
    raw_children_end(dwarf);
  }
}

/* These are what makes a converter look through a type. */
static void use_type(raw_dwarf* dwarf, int use, unsigned type) {
  if (use == 1) {
    PARENT_DIE(dwarf, 0, structure_type, NAMED("s"), SIZED(4));
    DIE(dwarf, 0, member, NAMED("bits"), TYPED(type), AT(bit_size, data1, 3),
        AT(bit_offset, data1, 1));
    raw_children_end(dwarf);
  } else if (use == 2) {
    DIE(dwarf, 0, variable, NAMED("v"), TYPED(type), EXTERNAL, raw_variable_at(dwarf, "v"));
  } else if (use == 3) {
    PARENT_DIE(dwarf, 0, enumeration_type, NAMED("e"), TYPED(type));
    DIE(dwarf, 0, enumerator, NAMED("ONE"), AT(const_value, data1, 1));
    raw_children_end(dwarf);
  }
}

static void assert_sizeless(conversion result, const char* name) {
  ctf_dict_t* dict = unless_corrupt(result);
  if (dict == NULL)
    return;
  ck_assert_int_eq(ctf_type_size(dict, added(dict, ctf_lookup_by_name(dict, name))), -1);
  if (try_btf(dict, CTF_EXT_KERNEL_FIT, NULL).data == NULL)
    assert_error(ctf_errno(dict), ECTF_CORRUPT);
}

CONFINED_TEST(types_that_lead_to_themselves, LOOPING_TAGS* LOOP_USES) {
  for (int variant = 0; variant < 2 * DWARF_FORMS; variant++) {
    raw_dwarf* dwarf = dwarf_with_int();
    put_link(dwarf, FIRST, looping_tags[row % LOOPING_TAGS], variant % 2 ? FIRST : SECOND);
    put_link(dwarf, SECOND, looping_tags[(row + variant / 2) % LOOPING_TAGS], FIRST);
    DIE(dwarf, 0, typedef, NAMED("entry"), TYPED(FIRST));
    use_type(dwarf, row / LOOPING_TAGS, FIRST);
    assert_sizeless(converted_unit(dwarf, variant / 2), "entry");
  }
}

CONFINED_TEST(a_struct_or_enum_within_itself, 2 * DWARF_FORMS) {
  raw_dwarf* dwarf = dwarf_with_int();
  if (row % 2 == 0) {
    PARENT_DIE(dwarf, FIRST, structure_type, NAMED("self"), SIZED(4));
    DIE(dwarf, 0, member, TYPED(FIRST));
    raw_children_end(dwarf);
  } else {
    DIE(dwarf, FIRST, enumeration_type, NAMED("self"), SIZED(4), TYPED(FIRST));
  }
  ctf_dict_t* dict = unless_corrupt(converted_unit(dwarf, row / 2));
  if (dict != NULL)
    assert_size(dict, row % 2 == 0 ? "struct self" : "enum self", 4);
}

CONFINED_TEST(origins_that_lead_to_themselves, 8) {
  const bool is_function = row & 1;
  raw_dwarf* dwarf = dwarf_with_int();
  const unsigned tag = is_function ? DW_TAG_subprogram : DW_TAG_variable;
  const raw_attribute place = (is_function ? raw_function_at : raw_variable_at)(dwarf, "self");
  raw_attribute origin = AT(abstract_origin, ref4, row & 2 ? FIRST : SECOND);
  origin.name = row & 4 ? DW_AT_specification : DW_AT_abstract_origin;
  raw_die(dwarf, FIRST, tag, false, RAW_LIST(raw_attribute, origin, EXTERNAL, place));
  raw_die(dwarf, SECOND, tag, false, RAW_LIST(raw_attribute, AT(abstract_origin, ref4, FIRST)));
  ctf_dict_t* dict = unless_corrupt(converted_unit(dwarf, CTF_DWARF_ANNOTATED));
  if (dict != NULL)
    assert_fails(dict, ctf_lookup_by_symbol(dict, 1), ECTF_NOTYPEDAT);
}

CONFINED_TEST(a_parameter_that_is_its_own_origin, 1) {
  raw_dwarf* dwarf = dwarf_with_int();
  PARENT_DIE(dwarf, 0, subprogram, NAMED("f"), EXTERNAL, raw_function_at(dwarf, "f"));
  DIE(dwarf, FIRST, formal_parameter, AT(abstract_origin, ref4, FIRST));
  raw_children_end(dwarf);
  ctf_dict_t* dict = unless_corrupt(converted_unit(dwarf, CTF_DWARF_ANNOTATED));
  if (dict != NULL)
    assert_fails(dict, ctf_lookup_by_symbol(dict, 1), ECTF_NOTYPEDAT);
}

/* The second partial unit imports itself, the first, or the unit that imported that. */
CONFINED_TEST(units_that_import_each_other, 3) {
  raw_dwarf* dwarf = raw_dwarf_new();
  raw_unit_header(dwarf, DW_UT_compile, 0, 0);
  PARENT_DIE(dwarf, FIRST, compile_unit, NAMED("a.c"), AT(language, data1, DW_LANG_C99));
  DIE(dwarf, 0, imported_unit, AT(import, ref_addr, SECOND));
  raw_unit_end(dwarf);
  raw_unit_header(dwarf, DW_UT_partial, 0, 0);
  PARENT_DIE(dwarf, SECOND, partial_unit);
  DIE(dwarf, 0, imported_unit, AT(import, ref_addr, THIRD));
  raw_unit_end(dwarf);
  raw_unit_header(dwarf, DW_UT_partial, 0, 0);
  PARENT_DIE(dwarf, THIRD, partial_unit);
  DIE(dwarf, 0, imported_unit, AT(import, ref_addr, FIRST + row));
  raw_int_die(dwarf, INT);
  ctf_dict_t* dict = unless_corrupt(converted_unit(dwarf, CTF_DWARF_MERGED));
  if (dict != NULL)
    assert_text(list_types(dict, true), "1");
}

/* The type of a type unit is a stub for itself, or for another that is a stub for it. */
CONFINED_TEST(signatures_that_lead_to_themselves, 2) {
  raw_dwarf* dwarf = raw_dwarf_new();
  for (int unit = 0; unit < 2; unit++) {
    raw_unit_header(dwarf, DW_UT_type, SIGNATURE + unit, FIRST + unit);
    PARENT_DIE(dwarf, 0, type_unit, AT(language, data1, DW_LANG_C99));
    DIE(dwarf, FIRST + unit, structure_type, AT(signature, ref_sig8, SIGNATURE + (unit ^ row)));
    raw_unit_end(dwarf);
  }
  raw_unit(dwarf, "a.c");
  DIE(dwarf, 0, typedef, NAMED("entry"), AT(type, ref_sig8, SIGNATURE));
  assert_sizeless(converted_unit(dwarf, CTF_DWARF_ANNOTATED), "entry");
}

/* A converter that trusted these would loop, or miss a type. */
CONFINED_TEST(false_siblings, 4) {
  const int64_t biases[] = {0, -1, 1, 1 << 30};
  raw_dwarf* dwarf = dwarf_with_int();
  raw_attribute sibling = AT(sibling, ref4, FIRST);
  sibling.bias = biases[row];
  PARENT_DIE(dwarf, FIRST, call_site, sibling);
  DIE(dwarf, 0, call_site_parameter);
  raw_children_end(dwarf);
  DIE(dwarf, 0, typedef, NAMED("after"), TYPED(INT));
  ctf_dict_t* dict = unless_corrupt(converted_unit(dwarf, CTF_DWARF_MERGED));
  if (dict != NULL)
    assert_size(dict, "after", 4);
}

/* ---- References ---- */

enum { MEMBER = THIRD, UNIT, ELSEWHERE };

static const raw_attribute stray_references[] = {
    {.form = DW_FORM_ref4, .value = INT, .bias = 1},
    {.form = DW_FORM_ref4, .value = INT, .bias = -1},
    {.form = DW_FORM_ref4, .value = 0},
    {.form = DW_FORM_ref4, .value = ELSEWHERE},
    {.form = DW_FORM_ref4, .bias = UINT32_MAX},
    {.form = DW_FORM_ref8, .value = INT, .bias = INT64_C(1) << 32},
    {.form = DW_FORM_ref8, .bias = -1},
    {.form = DW_FORM_ref_udata, .bias = 1 << 27},
    {.form = DW_FORM_ref_addr, .value = ELSEWHERE, .bias = 1},
    {.form = DW_FORM_ref_addr, .value = 0},
    {.form = DW_FORM_ref_addr, .bias = UINT32_MAX},
    {.form = DW_FORM_ref_sig8, .value = SIGNATURE},
    {.form = DW_FORM_data4, .value = 18},
    {.form = DW_FORM_string, .text = "int"},
    /* These lead to DIEs of the wrong kind. */
    {.form = DW_FORM_ref4, .value = MEMBER},
    {.form = DW_FORM_ref4, .value = UNIT},
};

static raw_dwarf* start_citing(void) {
  raw_dwarf* dwarf = raw_dwarf_new();
  raw_unit_header(dwarf, DW_UT_compile, 0, 0);
  PARENT_DIE(dwarf, UNIT, compile_unit, NAMED("a.c"), AT(language, data1, DW_LANG_C99));
  raw_int_die(dwarf, INT);
  PARENT_DIE(dwarf, 0, structure_type, NAMED("s"), SIZED(4));
  DIE(dwarf, MEMBER, member, NAMED("a"), TYPED(INT));
  raw_children_end(dwarf);
  return dwarf;
}

static conversion end_citing(raw_dwarf* dwarf) {
  raw_unit_end(dwarf);
  raw_unit(dwarf, "b.c");
  raw_int_die(dwarf, ELSEWHERE);
  return converted_unit(dwarf, CTF_DWARF_MERGED);
}

TEST_EACH(a_type_that_is_not_there, COUNT_OF(stray_references)) {
  raw_attribute type = stray_references[row];
  type.name = DW_AT_type;
  raw_dwarf* dwarf = start_citing();
  DIE(dwarf, 0, typedef, NAMED("entry"), type);
  assert_refusal(end_citing(dwarf), ECTF_CORRUPT, "");
}

TEST_EACH(an_origin_that_is_not_there, COUNT_OF(stray_references)) {
  raw_attribute origin = stray_references[row];
  origin.name = DW_AT_abstract_origin;
  raw_dwarf* dwarf = start_citing();
  DIE(dwarf, 0, subprogram, origin, EXTERNAL, raw_function_at(dwarf, "f"));
  assert_refusal(end_citing(dwarf), ECTF_CORRUPT, "");
}

TEST_EACH(an_imported_unit_that_is_not_there, 2) {
  raw_attribute import = AT(import, ref_addr, 0);
  import.bias = row == 0 ? 1 << 30 : UINT32_MAX;
  raw_dwarf* dwarf = start_citing();
  DIE(dwarf, 0, imported_unit, import);
  assert_refusal(end_citing(dwarf), ECTF_CORRUPT, "");
}

static const raw_attribute stray_names[] = {
    {.form = DW_FORM_strp, .value = sizeof "known"},
    {.form = DW_FORM_strp, .value = 0x80000000U},
    {.form = DW_FORM_strp, .value = UINT32_MAX},
    {.form = DW_FORM_line_strp},
    {.form = DW_FORM_strx1, .value = 1},
    {.form = DW_FORM_strx, .value = UINT64_C(1) << 62},
    {.form = DW_FORM_data1, .value = 1},
};

TEST_EACH(a_name_that_is_not_there, COUNT_OF(stray_names)) {
  raw_attribute name = stray_names[row];
  name.name = DW_AT_name;
  raw_dwarf* dwarf = raw_dwarf_new();
  raw_unit_header(dwarf, DW_UT_compile, 0, 0);
  PARENT_DIE(dwarf, 0, compile_unit, TEXT_AT(name, strx1, "known"),
             AT(language, data1, DW_LANG_C99), AT(str_offsets_base, sec_offset, 8));
  raw_int_die(dwarf, INT);
  DIE(dwarf, 0, typedef, name, TYPED(INT));
  assert_refusal(converted_unit(dwarf, CTF_DWARF_MERGED), ECTF_CORRUPT, "");
}

TEST_EACH(a_second_file_that_is_not_named, 2) {
  raw_dwarf* dwarf = dwarf_with_int();
  DIE(dwarf, 0, typedef, row == 0 ? NAMED("t") : AT(name, GNU_strp_alt, 1),
      row == 0 ? AT(type, GNU_ref_alt, 13) : TYPED(INT));
  assert_refusal(converted_unit(dwarf, CTF_DWARF_MERGED), ECTF_CORRUPT, "");
}

/* ---- Headers, codes and forms ---- */

TEST_EACH(an_unknown_version, 4) {
  const int versions[] = {0, 1, 6, 0xffff};
  raw_dwarf* dwarf = dwarf_program(1, 0);
  dwarf->version = versions[row];
  raw_unit(dwarf, "b.c");
  assert_refusal(converted_unit(dwarf, CTF_DWARF_MERGED), ECTF_NOTSUP, "version");
}

TEST_EACH(an_unknown_form, 2 * 4) {
  const unsigned forms[] = {0x02, 0x2d, 0x1f03, 0x10000 + DW_FORM_data1};
  raw_dwarf* dwarf = dwarf_with_int();
  DIE(dwarf, 0, label, {.name = DW_AT_decl_line, .form = forms[row / 2], .indirections = row % 2});
  assert_refusal(converted_unit(dwarf, CTF_DWARF_MERGED), ECTF_NOTSUP, "form");
}

TEST_EACH(a_header_that_cannot_be, 7) {
  const struct {
    size_t at, width;
    uint64_t value;
  } fields[] = {{0, 4, 0xfffffff0}, {0, 4, UINT32_MAX}, {0, 4, 3},         {7, 1, 0},
                {7, 1, 255},        {8, 4, 1 << 20},    {8, 4, UINT32_MAX}};
  raw_dwarf* dwarf = dwarf_program(2, 0);
  raw_store(dwarf->info.data + fields[row].at, fields[row].width, fields[row].value,
            HOST_IS_BIG_ENDIAN);
  assert_refusal(convert_dwarf(dwarf, CTF_DWARF_MERGED), ECTF_CORRUPT, "");
}

TEST_EACH(a_code_without_an_abbreviation, 3) {
  const uint64_t codes[] = {3, (UINT64_C(1) << 32) + 2, UINT64_MAX};
  raw_dwarf* dwarf = dwarf_with_int();
  raw_put_uleb(&dwarf->info, codes[row]);
  raw_put_bytes(&dwarf->info, "int\0\4\5", 6);
  assert_refusal(converted_unit(dwarf, CTF_DWARF_MERGED), ECTF_CORRUPT, "abbreviation");
}

TEST_EACH(a_block_longer_than_its_unit, 5) {
  const raw_attribute blocks[] = {AT(location, block1, 255), AT(location, block4, UINT32_MAX),
                                  AT(location, exprloc, UINT64_C(1) << 32),
                                  AT(location, block, -11), AT(description, block, -1)};
  raw_dwarf* dwarf = dwarf_with_int();
  DIE(dwarf, 0, variable, blocks[row]);
  assert_refusal(converted_unit(dwarf, CTF_DWARF_MERGED), ECTF_CORRUPT, "");
}

/* Cut down to the bits of a record, each of these would be a plausible number. */
TEST_EACH(a_number_too_large_for_its_record, 5) {
  const uint64_t wraps = UINT64_C(1) << 32;
  raw_dwarf* dwarf = dwarf_with_int();
  raw_attribute size = AT(byte_size, data16, 4);
  size.bias = row == 0;
  PARENT_DIE(dwarf, FIRST, structure_type, NAMED("s"), size);
  DIE(dwarf, 0, member, NAMED("a"), TYPED(INT),
      AT(data_member_location, data8, row == 1 ? UINT64_C(1) << 61 : 0),
      AT(bit_size, data8,
         row == 2   ? wraps + 3
         : row == 3 ? 0x10003
                    : 3));
  raw_children_end(dwarf);
  DIE(dwarf, SECOND, base_type, NAMED("long"), SIZED(row == 4 ? wraps + 8 : 8),
      AT(encoding, data1, DW_ATE_signed));
  const conversion result = converted_unit(dwarf, CTF_DWARF_MERGED);
  if (unless_corrupt(result) != NULL)
    assert_contains(result.messages, "warning: ");
}

/* ---- Truncation ---- */

static raw_dwarf* with_every_width(void) {
  raw_dwarf* dwarf = raw_dwarf_new();
  raw_unit_header(dwarf, DW_UT_compile, 0, 0);
  PARENT_DIE(dwarf, 0, compile_unit, TEXT_AT(name, strp, "a.c"), AT(language, data2, DW_LANG_C99),
             AT(str_offsets_base, sec_offset, 8));
  raw_int_die(dwarf, INT);
  DIE(dwarf, 0, variable, NAMED("v"), TYPED(INT), EXTERNAL, raw_variable_at(dwarf, "v"));
  PARENT_DIE(dwarf, FIRST, structure_type, TEXT_AT(name, strx2, "last"), SIZED(400));
  DIE(dwarf, 0, member, TEXT_AT(name, strx, "first"), AT(type, ref_udata, INT));
  DIE(dwarf, 0, member, TEXT_AT(name, strp, "second"), TYPED(INT),
      AT(data_member_location, implicit_const, 396));
  raw_children_end(dwarf);
  raw_unit_end(dwarf);
  raw_dwarf_resolve(dwarf);
  return dwarf;
}

static void assert_whole_or_refused(conversion result, size_t cut) {
  if (result.archive == NULL) {
    ck_assert_msg(result.error == ECTF_CORRUPT || result.error == ECTF_NOCTFDATA ||
                      result.error == ECTF_FMT,
                  "at %zu: %s\n%s", cut, ctf_errmsg(result.error), result.messages);
    assert_contains(result.messages, "error: ");
    return;
  }
  ctf_dict_t* dict = dict_of(result);
  const ctf_id_t last = ctf_lookup_by_name(dict, "struct last");
  ck_assert_msg(last != CTF_ERR, "at %zu, the struct is lost", cut);
  const char* members = list_members(dict, last, 0);
  ck_assert_msg(strcmp(members, "first:1@0 second:1@3168") == 0, "at %zu: %s", cut, members);
  assert_name(dict, ctf_lookup_by_symbol(dict, 1), "int");
}

enum { CUT_INFO, CUT_UNIT, CUT_ABBREVIATIONS, CUT_STRINGS, CUT_STRING_OFFSETS, CUT_PLACES };

TEST_EACH(a_section_cut_at_every_byte, 2 * CUT_PLACES) {
  const int place = row / 2;
  for (size_t cut = 0;; cut++) {
    raw_dwarf* dwarf = with_every_width();
    raw_buffer* buffers[] = {&dwarf->info, &dwarf->info, &dwarf->abbreviations, &dwarf->strings,
                             &dwarf->string_offsets};
    const bool is_whole = cut == buffers[place]->size;
    buffers[place]->size = cut;
    if (place == CUT_UNIT && cut >= 4)
      raw_unit_seal(dwarf);
    /* An inflated section has an allocation of its own, so a sanitizer sees any read past it. */
    dwarf->is_compressed = row % 2;
    const conversion result = convert_dwarf(dwarf, CTF_DWARF_MERGED);
    /* With its length put right, a unit that ends before the struct is just a smaller one. */
    if (place != CUT_UNIT || cut > raw_label_offset(dwarf, FIRST) || result.archive == NULL)
      assert_whole_or_refused(result, cut);
    if (is_whole) {
      dict_of(result);
      break;
    }
  }
}

TEST_EACH(a_file_cut_at_every_byte, 2) {
  const byte_span object = raw_dwarf_finish(with_every_width());
  const byte_span file =
      row == 0 ? object : raw_static_library(raw_dwarf_finish(raw_dwarf_new()), object);
  for (size_t cut = 0; cut < file.size; cut++)
    assert_whole_or_refused(convert_bytes((byte_span){file.data, cut}, CTF_DWARF_MERGED), cut);
}
