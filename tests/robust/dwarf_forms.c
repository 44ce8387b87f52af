/* Encodings that the standard allows and our compilers never choose. readelf confirms that each
   file says what the test takes it to say. */
#include <stdio.h>

#include "dwarf_calls.h"

enum { ARRAY = INT + 1, NAME_BASE = 8 };

/* readelf would load the library under test, which may need a sanitizer. */
static void assert_readelf_shows(byte_span file, const char* attribute, const char* value) {
  FILE* output =
      popen(scratch_format("LC_ALL=C LD_LIBRARY_PATH= readelf --debug-dump=info '%s' 2>&1",
                           scratch_file(file)),
            "r");
  ck_assert_ptr_nonnull(output);
  /* Most forms of reference are shown in angle brackets. */
  const char* endings[] = {scratch_format(" %s\n", value), scratch_format(" <%s>\n", value)};
  raw_buffer text = {0};
  bool is_shown = false;
  for (char line[256]; fgets(line, sizeof line, output) != NULL;) {
    ck_assert_msg(strstr(line, "readelf:") == NULL, "%s", line);
    is_shown |= strstr(line, attribute) != NULL &&
                (strstr(line, endings[0]) != NULL || strstr(line, endings[1]) != NULL);
    listing_add(&text, line);
  }
  ck_assert_int_eq(pclose(output), 0);
  ck_assert_msg(is_shown, "%s is not %s in\n%s", attribute, value, listing_text(&text));
}

/* The rows of a test go through every class of ELF file, with both sizes of offset. */
enum { LAYOUTS = 2 * RAW_ELF_CLASS_COUNT };

static raw_dwarf* laid_out(int layout) {
  raw_dwarf* dwarf = raw_dwarf_new_as(raw_elf_class_at(layout / 2));
  dwarf->has_long_offsets = layout % 2;
  return dwarf;
}

/* typedef int name[bound + 1]; */
static byte_span array_file(raw_dwarf* dwarf, raw_attribute name, raw_attribute type,
                            raw_attribute bound) {
  raw_unit_header(dwarf, DW_UT_compile, 0, 0);
  const bool has_table = name.form == DW_FORM_strx || name.form >= DW_FORM_strx1;
  PARENT_DIE(dwarf, 0, compile_unit, NAMED("a.c"), AT(language, data1, DW_LANG_C99),
             has_table ? AT(str_offsets_base, sec_offset, NAME_BASE << dwarf->has_long_offsets)
                       : (raw_attribute){0});
  raw_int_die(dwarf, INT);
  DIE(dwarf, 0, typedef, name, type);
  PARENT_DIE(dwarf, ARRAY, array_type, TYPED(INT));
  DIE(dwarf, 0, subrange_type, bound);
  raw_children_end(dwarf);
  raw_unit_end(dwarf);
  return raw_dwarf_finish(dwarf);
}

static void assert_row_size(byte_span file, int size) {
  ctf_dict_t* dict = dict_of(convert_bytes(file, CTF_DWARF_MERGED));
  assert_size(dict, "row", size);
}

static const struct {
  unsigned form, indirections;
  const char* shown;
} bounds[] = {{DW_FORM_data1, 0, "199"},   {DW_FORM_data2, 0, "199"},
              {DW_FORM_data4, 0, "0xc7"},  {DW_FORM_data8, 0, "0xc7"},
              {DW_FORM_data16, 0, "0xc7"}, {DW_FORM_sdata, 0, "199"},
              {DW_FORM_udata, 0, "199"},   {DW_FORM_implicit_const, 0, "199"},
              {DW_FORM_data2, 1, "199"},   {DW_FORM_sdata, 2, "199"}};

TEST_EACH(a_constant, COUNT_OF(bounds)) {
  const raw_attribute bound = {DW_AT_upper_bound, bounds[row].form, 199,
                               .indirections = bounds[row].indirections};
  for (int layout = 0; layout < LAYOUTS; layout++) {
    const byte_span file = array_file(laid_out(layout), NAMED("row"), TYPED(ARRAY), bound);
    assert_readelf_shows(file, "DW_AT_upper_bound", bounds[row].shown);
    assert_row_size(file, 800);
  }
}

static const unsigned reference_forms[] = {DW_FORM_ref1, DW_FORM_ref2, DW_FORM_ref8,
                                           DW_FORM_ref_udata, DW_FORM_ref_addr};

/* It is in a second unit, where an offset in the unit is not that in the section. */
TEST_EACH(a_reference, COUNT_OF(reference_forms)) {
  for (int layout = 0; layout < LAYOUTS; layout++) {
    raw_dwarf* dwarf = laid_out(layout);
    dwarf->version = 2 + (layout + row) % 4;
    dwarf->has_long_offsets &= dwarf->version > 2;
    raw_unit(dwarf, "empty.c");
    raw_unit_end(dwarf);
    const raw_attribute type = {DW_AT_type, reference_forms[row], ARRAY,
                                .indirections = layout % 3 == 1};
    const byte_span file = array_file(dwarf, NAMED("row"), type, AT(count, data1, 3));
    assert_readelf_shows(file, "DW_AT_type",
                         scratch_format("0x%zx", raw_label_offset(dwarf, ARRAY)));
    assert_row_size(file, 12);
  }
}

static const unsigned string_forms[] = {DW_FORM_string, DW_FORM_strp,  DW_FORM_strx, DW_FORM_strx1,
                                        DW_FORM_strx2,  DW_FORM_strx3, DW_FORM_strx4};

TEST_EACH(a_string, COUNT_OF(string_forms)) {
  for (int layout = 0; layout < LAYOUTS; layout++) {
    raw_dwarf* dwarf = laid_out(layout);
    /* An index of 0 would be right in either byte order. */
    raw_unit_header(dwarf, DW_UT_compile, 0, 0);
    DIE(dwarf, 0, compile_unit, AT(language, data1, DW_LANG_C99),
        AT(str_offsets_base, sec_offset, NAME_BASE << dwarf->has_long_offsets),
        TEXT_AT(name, strx1, "empty.c"));
    raw_unit_seal(dwarf);
    const raw_attribute name = {DW_AT_name, string_forms[row], .text = "row",
                                .indirections = layout % 3 == 1};
    const byte_span file = array_file(dwarf, name, TYPED(ARRAY), AT(count, data1, 3));
    assert_readelf_shows(file, "DW_AT_name", "row");
    assert_row_size(file, 12);
  }
}

TEST_EACH(codes_that_are_sparse_or_descending, 4) {
  const uint64_t codes[][2] = {{126, 1}, {1000, -1}, {3, 1000003}, {INT32_MAX, -65536}};
  raw_dwarf* dwarf = raw_dwarf_new();
  dwarf->first_code = codes[row][0];
  dwarf->code_step = codes[row][1];
  const byte_span file = array_file(dwarf, NAMED("row"), TYPED(ARRAY), AT(count, data1, 3));
  assert_readelf_shows(file, "DW_AT_count", "3");
  assert_row_size(file, 12);
}

/* A wrong width for any of these would spoil the name that follows. */
TEST_EACH(attributes_that_are_only_stepped_over, LAYOUTS) {
  static const unsigned forms[] = {DW_FORM_addr,    DW_FORM_block2,       DW_FORM_block4,
                                   DW_FORM_block,   DW_FORM_block1,       DW_FORM_flag,
                                   DW_FORM_data16,  DW_FORM_flag_present, DW_FORM_sec_offset,
                                   DW_FORM_exprloc, DW_FORM_ref_sig8,     DW_FORM_sdata};
  raw_dwarf* dwarf = laid_out(row);
  raw_unit(dwarf, "a.c");
  raw_int_die(dwarf, INT);
  for (size_t i = 0; i < 2 * COUNT_OF(forms); i++) {
    const unsigned form = forms[i / 2];
    const bool is_block = form == DW_FORM_block || form == DW_FORM_block1 ||
                          form == DW_FORM_block2 || form == DW_FORM_block4 ||
                          form == DW_FORM_exprloc;
    const raw_attribute unknown = {DW_AT_hi_user - 1, form, 2, is_block ? "\x96\x96" : NULL,
                                   .indirections = i % 2};
    DIE(dwarf, 0, typedef, unknown, NAMED(scratch_format("t%zu", i)), TYPED(INT));
  }
  raw_unit_end(dwarf);
  const byte_span file = raw_dwarf_finish(dwarf);
  assert_readelf_shows(file, "DW_AT_name", scratch_format("t%zu", 2 * COUNT_OF(forms) - 1));
  ctf_dict_t* dict = dict_of(convert_bytes(file, CTF_DWARF_MERGED));
  for (size_t i = 0; i < 2 * COUNT_OF(forms); i++)
    assert_size(dict, scratch_format("t%zu", i), 4);
}

TEST_EACH(a_members_place_as_an_expression, 3) {
  const raw_attribute places[] = {
      {DW_AT_data_member_location, DW_FORM_block2, 3, .text = "\x23\x90\x03"},
      {DW_AT_data_member_location, DW_FORM_exprloc, 3, .text = "\x23\x90\x03"},
      {DW_AT_data_member_location, DW_FORM_exprloc, 4, .text = "\x10\x90\x03\x22"}};
  raw_dwarf* dwarf = dwarf_with_int();
  PARENT_DIE(dwarf, 0, structure_type, NAMED("s"), SIZED(404));
  DIE(dwarf, 0, member, NAMED("a"), TYPED(INT), places[row]);
  raw_children_end(dwarf);
  raw_unit_end(dwarf);
  const byte_span file = raw_dwarf_finish(dwarf);
  assert_readelf_shows(file, "DW_AT_data_member_location", row < 2 ? "400)" : "400; DW_OP_plus)");
  ctf_dict_t* dict = dict_of(convert_bytes(file, CTF_DWARF_MERGED));
  assert_text(list_members(dict, ctf_lookup_by_name(dict, "struct s"), 0), "a:1@3200");
}

TEST(a_lower_bound) {
  raw_dwarf* dwarf = dwarf_with_int();
  DIE(dwarf, 0, typedef, NAMED("row"), TYPED(ARRAY));
  PARENT_DIE(dwarf, ARRAY, array_type, TYPED(INT));
  DIE(dwarf, 0, subrange_type, AT(lower_bound, data1, 2), AT(upper_bound, data1, 4));
  raw_children_end(dwarf);
  raw_unit_end(dwarf);
  const byte_span file = raw_dwarf_finish(dwarf);
  assert_readelf_shows(file, "DW_AT_lower_bound", "2");
  assert_row_size(file, 12);
}
