/* DWARF that asks for enormous amounts of memory, stack or work. */
#include "confined.h"
#include "dwarf_calls.h"

enum { MANY = 50000, FIRST = INT + 1 };

/* Gives NULL if the refusal names a limit. */
static ctf_dict_t* within_limits(conversion result) {
  if (result.archive != NULL)
    return dict_of(result);
  assert_refusal(result, ECTF_CORRUPT, "limit");
  return NULL;
}

static void assert_size_or_limit(raw_dwarf* dwarf, size_t form, const char* name, int size) {
  const conversion result = convert_dwarf(dwarf, form);
  ctf_dict_t* dict = within_limits(result);
  if (dict == NULL)
    return;
  const ctf_id_t type = ctf_lookup_by_name(dict, name);
  ck_assert_msg(type != CTF_ERR, "%s is missing\n%.1000s", name, result.messages);
  /* Queries have limits of their own. */
  if (ctf_type_size(dict, type) == -1)
    assert_contains(list_diagnostics(dict), "limit");
  else
    assert_size(dict, name, size);
}

/* ---- Depth ---- */

CONFINED_TEST(dies_within_each_other, 5) {
  static const unsigned tags[] = {DW_TAG_lexical_block, DW_TAG_subprogram, DW_TAG_structure_type,
                                  DW_TAG_subroutine_type, DW_TAG_lo_user};
  raw_dwarf* dwarf = dwarf_with_int();
  for (int i = 0; i < MANY; i++)
    raw_die(dwarf, 0, tags[row], true, RAW_LIST(raw_attribute, SIZED(0)));
  for (int i = 0; i < MANY; i++)
    raw_children_end(dwarf);
  DIE(dwarf, 0, typedef, NAMED("after"), TYPED(INT));
  raw_unit_end(dwarf);
  assert_size_or_limit(dwarf, CTF_DWARF_ANNOTATED, "after", 4);
}

/* Each link cites the next, and the last an int. */
static void put_chain(raw_dwarf* dwarf, unsigned tag, unsigned length) {
  const raw_attribute name = tag == DW_TAG_typedef ? NAMED("link") : (raw_attribute){0};
  for (unsigned i = 0; i < length; i++) {
    raw_die(dwarf, FIRST + i, tag, tag == DW_TAG_array_type,
            RAW_LIST(raw_attribute, name, TYPED(i + 1 < length ? FIRST + i + 1 : INT)));
    if (tag == DW_TAG_array_type) {
      DIE(dwarf, 0, subrange_type, AT(count, data1, 1));
      raw_children_end(dwarf);
    }
  }
}

static const unsigned chain_tags[] = {DW_TAG_typedef, DW_TAG_const_type, DW_TAG_atomic_type,
                                      DW_TAG_array_type, DW_TAG_pointer_type};

CONFINED_TEST(a_long_chain_of_types, 2 * COUNT_OF(chain_tags)) {
  raw_dwarf* dwarf = dwarf_with_int();
  DIE(dwarf, 0, typedef, NAMED("first"), TYPED(FIRST));
  put_chain(dwarf, chain_tags[row / 2], MANY);
  raw_unit_end(dwarf);
  assert_size_or_limit(dwarf, row % 2 ? CTF_DWARF_LINKED : CTF_DWARF_ANNOTATED, "first",
                       chain_tags[row / 2] == DW_TAG_pointer_type ? 8 : 4);
}

/* An old bit-field without a size of its own needs that of its type, and so does a variable. */
CONFINED_TEST(many_users_of_one_long_chain, 3) {
  raw_dwarf* dwarf = dwarf_with_int();
  put_chain(dwarf, chain_tags[row], MANY);
  PARENT_DIE(dwarf, 0, union_type, NAMED("u"), SIZED(4));
  for (int i = 0; i < MANY / 5; i++)
    DIE(dwarf, 0, member, NAMED("bits"), TYPED(FIRST), AT(bit_size, data1, 3),
        AT(bit_offset, data1, 1));
  raw_children_end(dwarf);
  for (int i = 0; i < MANY / 5; i++)
    DIE(dwarf, 0, variable, NAMED("v"), TYPED(FIRST), EXTERNAL, raw_variable_at(dwarf, "v"));
  raw_unit_end(dwarf);
  assert_size_or_limit(dwarf, CTF_DWARF_ANNOTATED, "union u", 4);
}

CONFINED_TEST(an_array_of_many_dimensions, 1) {
  raw_dwarf* dwarf = dwarf_with_int();
  DIE(dwarf, 0, typedef, NAMED("first"), TYPED(FIRST));
  PARENT_DIE(dwarf, FIRST, array_type, TYPED(INT));
  for (int i = 0; i < MANY; i++)
    DIE(dwarf, 0, subrange_type, AT(count, data1, i == 0 ? 3 : 1));
  raw_children_end(dwarf);
  raw_unit_end(dwarf);
  assert_size_or_limit(dwarf, CTF_DWARF_ANNOTATED, "first", 12);
}

CONFINED_TEST(a_long_chain_of_origins, 1) {
  raw_dwarf* dwarf = dwarf_with_int();
  for (int i = 0; i < MANY; i++)
    DIE(dwarf, FIRST + i, variable, AT(specification, ref4, FIRST + i + 1), EXTERNAL,
        raw_variable_at(dwarf, "v"));
  DIE(dwarf, FIRST + MANY, variable, NAMED("v"), TYPED(INT));
  raw_unit_end(dwarf);
  ctf_dict_t* dict = within_limits(convert_dwarf(dwarf, CTF_DWARF_MERGED));
  if (dict != NULL)
    assert_name(dict, ctf_lookup_by_symbol(dict, 1), "int");
}

/* With two imports each, the paths to the last unit double at every step. */
CONFINED_TEST(a_long_chain_of_imports, 2) {
  raw_dwarf* dwarf = raw_dwarf_new();
  raw_unit(dwarf, "a.c");
  for (int unit = 0; unit < MANY; unit++) {
    for (int i = 0; i <= row; i++)
      DIE(dwarf, 0, imported_unit, AT(import, ref_addr, FIRST + unit));
    raw_unit_end(dwarf);
    raw_unit_header(dwarf, DW_UT_partial, 0, 0);
    PARENT_DIE(dwarf, FIRST + unit, partial_unit);
  }
  raw_int_die(dwarf, INT);
  raw_unit_end(dwarf);
  assert_size_or_limit(dwarf, CTF_DWARF_MERGED, "int", 4);
}

CONFINED_TEST(a_long_chain_of_indirect_forms, 1) {
  raw_dwarf* dwarf = dwarf_with_int();
  raw_attribute type = TYPED(INT);
  type.indirections = MANY;
  DIE(dwarf, 0, typedef, NAMED("first"), type);
  raw_unit_end(dwarf);
  assert_size_or_limit(dwarf, CTF_DWARF_MERGED, "first", 4);
}

/* ---- Abbreviations ---- */

enum { FILLER_CODE = 1 << 14 };

/* All have one length, so a unit can start its table at any of them. */
static void put_filler_abbreviations(raw_dwarf* dwarf, unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    raw_put_uleb(&dwarf->abbreviations, FILLER_CODE + i);
    raw_put_bytes(&dwarf->abbreviations, (char[]){DW_TAG_label, DW_CHILDREN_no, 0, 0}, 4);
  }
}

CONFINED_TEST(many_units_with_one_huge_table, 2) {
  const bool overlap = row == 1;
  raw_dwarf* dwarf = raw_dwarf_new();
  put_filler_abbreviations(dwarf, MANY);
  const size_t filler_bytes = dwarf->abbreviations.size / MANY;
  for (int unit = 0; unit < MANY / 5; unit++) {
    dwarf->abbreviation_offset = overlap ? unit * filler_bytes : 0;
    raw_unit(dwarf, "a.c");
    raw_int_die(dwarf, 0);
    raw_unit_end(dwarf);
  }
  assert_size_or_limit(dwarf, CTF_DWARF_MERGED, "int", 4);
}

/* The attributes take no bytes, so each DIE is only its code. */
CONFINED_TEST(many_dies_with_one_huge_abbreviation, 2) {
  raw_dwarf* dwarf = dwarf_with_int();
  raw_attribute* attributes = scratch_alloc(4 * MANY * sizeof *attributes);
  for (int i = 0; i < 4 * MANY; i++)
    attributes[i] = row == 0 ? AT(artificial, flag_present, 1) : AT(byte_size, implicit_const, 8);
  raw_die(dwarf, 0, DW_TAG_pointer_type, false, attributes, 4 * MANY);
  const unsigned char code = dwarf->info.data[dwarf->info.size - 1];
  for (int i = 0; i < 4 * MANY; i++)
    raw_put(&dwarf->info, 1, code);
  raw_unit_end(dwarf);
  assert_size_or_limit(dwarf, CTF_DWARF_MERGED, "void *", 8);
}

/* Their low bits are all alike, which defeats a table indexed or simply hashed by code. */
CONFINED_TEST(many_far_apart_codes, 1) {
  raw_dwarf* dwarf = dwarf_with_int();
  for (uint64_t i = 1; i <= 4 * MANY; i++) {
    raw_put_uleb(&dwarf->abbreviations, i << 32);
    raw_put_bytes(&dwarf->abbreviations, (char[]){DW_TAG_label, DW_CHILDREN_no, 0, 0}, 4);
    raw_put_uleb(&dwarf->info, i << 32);
  }
  raw_unit_end(dwarf);
  assert_size_or_limit(dwarf, CTF_DWARF_MERGED, "int", 4);
}

/* ---- Sharing ---- */

/* Copies for that many would overflow the address space, and the file stays small. The time until
   a refusal grows with its size. */
enum { SHARERS = 4000 };

static void put_huge_union(raw_dwarf* dwarf) {
  raw_int_die(dwarf, INT);
  PARENT_DIE(dwarf, FIRST, union_type, NAMED("huge"), SIZED(4));
  for (int i = 0; i < MANY; i++)
    DIE(dwarf, 0, member, NAMED("a"), TYPED(INT));
  raw_children_end(dwarf);
}

/* They import it, cite its type by offset, or cite that by signature. */
CONFINED_TEST(many_units_that_need_one_huge_unit, 3) {
  enum { UNIT = FIRST + 1, SIGNATURE = 7 };
  raw_dwarf* dwarf = raw_dwarf_new();
  raw_unit_header(dwarf, row == 2 ? DW_UT_type : DW_UT_partial, SIGNATURE, FIRST);
  raw_die(dwarf, UNIT, row == 2 ? DW_TAG_type_unit : DW_TAG_partial_unit, true,
          RAW_LIST(raw_attribute, AT(language, data1, DW_LANG_C99)));
  put_huge_union(dwarf);
  raw_unit_end(dwarf);
  for (int unit = 0; unit < SHARERS; unit++) {
    raw_unit(dwarf, "a.c");
    if (row == 0)
      DIE(dwarf, 0, imported_unit, AT(import, ref_addr, UNIT));
    else
      DIE(dwarf, 0, pointer_type,
          row == 1 ? AT(type, ref_addr, FIRST) : AT(type, ref_sig8, SIGNATURE));
    raw_unit_end(dwarf);
  }
  assert_size_or_limit(dwarf, CTF_DWARF_MERGED, "union huge", 4);
}

/* In the second row each has a result type of its own, so they cannot share a record. */
CONFINED_TEST(many_functions_with_one_huge_origin, 2) {
  raw_dwarf* dwarf = dwarf_with_int();
  PARENT_DIE(dwarf, FIRST, subprogram, NAMED("f"), TYPED(INT), AT(prototyped, flag, 1));
  for (int i = 0; i < MANY; i++)
    DIE(dwarf, 0, formal_parameter, NAMED("a"), TYPED(INT));
  raw_children_end(dwarf);
  for (int i = 1; i <= MANY; i++) {
    DIE(dwarf, FIRST + i, typedef, NAMED(scratch_format("t%d", i)), TYPED(INT));
    DIE(dwarf, 0, subprogram, AT(abstract_origin, ref4, FIRST), EXTERNAL,
        raw_function_at(dwarf, "f"), row == 1 ? TYPED(FIRST + i) : (raw_attribute){0});
  }
  raw_unit_end(dwarf);
  ctf_dict_t* dict = within_limits(convert_dwarf(dwarf, CTF_DWARF_ANNOTATED));
  if (dict == NULL)
    return;
  ctf_funcinfo_t info;
  assert_ok(dict, ctf_func_info(dict, MANY, &info));
  ck_assert_uint_eq(info.ctc_argc, MANY);
}

CONFINED_TEST(many_symbols_and_dies_at_one_address, 1) {
  raw_dwarf* dwarf = dwarf_with_int();
  const raw_attribute place = raw_function_at(dwarf, "f");
  for (int i = 0; i < 2 * MANY; i++) {
    raw_symbol_at(dwarf->symtab, scratch_format("alias%d", i), STT_FUNC, RAW_TEXT_SECTION,
                  place.value);
    DIE(dwarf, 0, subprogram, NAMED(scratch_format("f%d", i)), TYPED(INT), EXTERNAL, place);
  }
  raw_unit_end(dwarf);
  assert_size_or_limit(dwarf, CTF_DWARF_ANNOTATED, "int", 4);
}

CONFINED_TEST(many_skeletons_of_one_huge_unit, 1) {
  enum { ID = 7 };
  raw_dwarf* split = raw_dwarf_new();
  split->suffix = ".dwo";
  raw_unit_header(split, DW_UT_split_compile, ID, 0);
  PARENT_DIE(split, 0, compile_unit, NAMED("a.c"), AT(language, data1, DW_LANG_C99));
  put_huge_union(split);
  raw_unit_end(split);
  raw_dwarf* dwarf = dwarf_skeleton("/", scratch_file(raw_dwarf_finish(split)), ID);
  const byte_span skeleton = raw_span(&dwarf->info);
  for (int i = 0; i < MANY; i++)
    raw_put_bytes(&dwarf->info, skeleton.data, skeleton.size);
  ctf_dict_t* dict =
      within_limits(convert_path(scratch_file(raw_dwarf_finish(dwarf)), CTF_DWARF_MERGED));
  if (dict != NULL)
    assert_size(dict, "union huge", 4);
}

enum { NAME_USES = 9 };

static void use_name(raw_dwarf* dwarf, int way, raw_attribute name) {
  if (way == 0) {
    DIE(dwarf, 0, typedef, name, TYPED(INT));
  } else if (way == 1) {
    DIE(dwarf, 0, base_type, name, SIZED(4), AT(encoding, data1, DW_ATE_signed));
  } else if (way == 2) {
    DIE(dwarf, 0, variable, name, TYPED(INT), EXTERNAL, raw_variable_at(dwarf, "v"));
  } else if (way == 3) {
    DIE(dwarf, 0, subprogram, name, AT(declaration, flag, 1), EXTERNAL);
  } else if (way == 4) {
    PARENT_DIE(dwarf, 0, structure_type, SIZED(4));
    DIE(dwarf, 0, member, name, TYPED(INT));
    raw_children_end(dwarf);
  } else if (way == 5) {
    PARENT_DIE(dwarf, 0, enumeration_type, SIZED(8));
    DIE(dwarf, 0, enumerator, name, AT(const_value, udata, INT64_MAX));
    raw_children_end(dwarf);
  } else if (way == 6) {
    PARENT_DIE(dwarf, 0, subprogram, NAMED("f"), EXTERNAL, raw_function_at(dwarf, "f"));
    DIE(dwarf, 0, formal_parameter, name, TYPED(INT));
    raw_children_end(dwarf);
  } else if (way == 7) {
    raw_unit_end(dwarf);
    raw_unit_header(dwarf, DW_UT_compile, 0, 0);
    PARENT_DIE(dwarf, 0, compile_unit, name, AT(language, data1, DW_LANG_C99));
    raw_int_die(dwarf, 0);
  } else {
    /* The name is the symbol's. */
    DIE(dwarf, 0, subprogram, NAMED("f"), EXTERNAL, raw_function_at(dwarf, "f"));
    raw_buffer* entries = &dwarf->symtab->entries;
    raw_store(entries->data + entries->size - sizeof(Elf64_Sym), 4, name.value, HOST_IS_BIG_ENDIAN);
  }
}

/* Reading each use would take 50 GB. Each starts a byte further on, so no two are the same. */
CONFINED_TEST(one_huge_name_used_often, NAME_USES) {
  raw_dwarf* dwarf = dwarf_with_int();
  raw_put_string(row == NAME_USES - 1 ? &dwarf->symtab->names : &dwarf->strings,
                 scratch_format("%0*d", 1 << 20, 0));
  for (int i = 1; i <= MANY; i++)
    use_name(dwarf, row, AT(name, strp, i));
  raw_symbol_at(dwarf->symtab, "undefined", STT_FUNC, SHN_UNDEF, 0);
  raw_unit_end(dwarf);
  assert_size_or_limit(dwarf, CTF_DWARF_ANNOTATED, "int", 4);
}

/* ---- Sections ---- */

CONFINED_TEST(a_compressed_section_that_claims_a_huge_size, 2 * 4) {
  const uint64_t sizes[] = {900 << 20, UINT64_C(1) << 32, UINT64_C(1) << 62, UINT64_MAX};
  raw_dwarf* dwarf = dwarf_program(1, 0);
  raw_dwarf_resolve(dwarf);
  raw_elf_section section = {
      .name = ".debug_info",
      .type = SHT_PROGBITS,
      .bytes = raw_elf_compressed(dwarf->elf_class, raw_span(&dwarf->info), sizes[row / 2]),
      .flags = SHF_COMPRESSED};
  if (row % 2 == 1) {
    raw_buffer old = {.big_endian = true};
    raw_put_bytes(&old, "ZLIB", 4);
    raw_put(&old, 8, sizes[row / 2]);
    raw_put_bytes(&old, section.bytes.data + sizeof(Elf64_Chdr),
                  section.bytes.size - sizeof(Elf64_Chdr));
    section =
        (raw_elf_section){.name = ".zdebug_info", .type = SHT_PROGBITS, .bytes = raw_span(&old)};
  }
  dwarf->info.size = 0;
  raw_dwarf_add(dwarf, section);
  assert_refusal(convert_dwarf(dwarf, CTF_DWARF_MERGED), ECTF_CORRUPT, "");
}

CONFINED_TEST(many_section_headers_over_the_same_bytes, 2) {
  raw_dwarf* dwarf = raw_dwarf_new();
  raw_unit(dwarf, "a.c");
  put_huge_union(dwarf);
  raw_unit_end(dwarf);
  raw_dwarf_resolve(dwarf);
  dwarf->is_compressed = row == 1;
  const byte_span info = raw_span(&dwarf->info);
  const raw_elf_section again = {
      .name = ".debug_info",
      .type = SHT_PROGBITS,
      .bytes = row == 1 ? raw_elf_compressed(dwarf->elf_class, info, info.size) : info,
      .flags = row == 1 ? SHF_COMPRESSED : 0,
      .overlaps = true};
  for (int i = 0; i < SHARERS; i++)
    raw_dwarf_add(dwarf, again);
  assert_size_or_limit(dwarf, CTF_DWARF_MERGED, "union huge", 4);
}
