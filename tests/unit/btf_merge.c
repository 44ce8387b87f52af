/* Merges keep what BTF says beyond CTF, and it counts for equality. */
#include "btf_calls.h"

static ctf_id_t annotation_named(ctf_dict_t* dict, int kind, const char* name) {
  return added(dict, ctf_ext_lookup_by_kind(dict, kind, name));
}

static size_t count_words(const char* listing) {
  size_t count = *listing != '\0';
  for (; *listing != '\0'; listing++)
    count += *listing == ' ';
  return count;
}

TEST(a_dict_and_its_twin_give_everything_once) {
  ctf_dict_t* sources[] = {ctf_bufopen(ctf_section(btf_finish(btf_kernel())), NULL, NULL, NULL),
                           open_btf(btf_kernel_as(btf_format_at(!HOST_IS_BIG_ENDIAN)))};
  ctf_dict_t* dict = merged_from(sources, 2);
  ctf_dict_close(sources[0]);
  ck_assert_int_eq(ctf_ext_dialect(dict), CTF_EXT_DIALECT_BTF);
  ck_assert_uint_eq(count_words(list_types(dict, true)), 19);
  assert_text(list_annotations(dict, 0), "14:walk 15:head 16:.data");
  assert_id(ctf_ext_merged_type(dict, sources[1], K_WALK), 0x14);
  assert_declaration(
      dict, 0x14, "walk",
      "__attribute__((btf_decl_tag(\"kfunc\"))) int walk(struct node *from, int count, ...)");
  ck_assert_int_eq(ctf_ext_type_linkage(dict, 0x14), CTF_EXT_LINKAGE_GLOBAL);
  ck_assert_int_eq(ctf_ext_type_linkage(dict, 0x15), CTF_EXT_LINKAGE_STATIC);
  assert_text(list_entries(dict, 0x16), "15@16+8");
  assert_text(list_tags(dict, ctf_lookup_by_name(dict, "struct node")), "decl:guarded@1");
  assert_text(list_tags(dict, ctf_ext_merged_type(dict, sources[1], K_USER_POINTER)),
              "type:user@-1");
  assert_text(list_whole_enumerators(dict, ctf_lookup_by_name(dict, "enum wide")),
              "SMALL=1 HUGE=1099511627776");
  assert_name(dict, ctf_lookup_variable(dict, "head"), "struct node *");
  assert_id(ctf_ext_type_file_id(dict, 1), 0);
  assert_text(list_diagnostics(dict), "");
}

enum { DIFFERENCE_COUNT = 15 };

/* Adds something that differs with `other` in one respect, and returns it. */
static uint32_t add_variant(raw_btf* btf, int respect, bool other) {
  const char* text = other ? "b" : "a";
  const btf_item members[] = {{"m", INT, 0}, {"n", INT, 32}};
  const uint32_t record = btf_struct(btf, "s", 8, members, 2);
  const uint32_t prototype = btf_prototype(btf, INT, ITEMS({respect == 0 ? text : "p", INT, 0}));
  const uint32_t function = btf_function(btf, "f", prototype, respect == 1 && other);
  const uint32_t variable = btf_variable(btf, "v", respect == 2 && other ? record : INT, 0);
  btf->flag_next = other && (respect == 4 || respect == 5 || respect == 6);
  // clang-format off
  switch (respect) {
  case 0: return prototype;
  case 1: return function;
  case 2: return variable;
  case 3: return btf_pointer(btf, btf_type_tag(btf, text, INT));
  case 4: return btf_pointer(btf, btf_type_tag(btf, "a", INT));
  case 5: return btf_enum64(btf, "e", ITEMS({"A", 0, 1}));
  case 6: btf_decl_tag(btf, "a", record, 0); return record;
  case 7: btf_decl_tag(btf, text, record, 0); return record;
  case 8: btf_decl_tag(btf, "a", record, other); return record;
  case 9: btf_decl_tag(btf, text, record, -1); return btf_typedef(btf, "t", btf_pointer(btf, record));
  case 10: btf_decl_tag(btf, text, function, 0); return function;
  case 11: return btf_pointer(btf, other ? INT : btf_type_tag(btf, "a", INT));
  case 12: return btf_enum64(btf, "e", ITEMS({"A", 0, INT64_C(1) << (40 + other)}));
  case 13: return btf_section(btf, ".bss", 8, ENTRIES({variable, 4 * other, 4}));
  default: return btf_section(btf, ".bss", 8 + other, ENTRIES({variable, 0, 4}));
  }
  // clang-format on
}

TEST_EACH(one_difference_keeps_two_things_apart, DIFFERENCE_COUNT) {
  ctf_dict_t* sources[3];
  ctf_id_t ids[3];
  for (int i = 0; i < 3; i++) {
    raw_btf* btf = btf_with_int();
    /* It moves the IDs and the strings. */
    if (i == 2)
      btf_typedef(btf, "padding", INT);
    ids[i] = add_variant(btf, row, i == 1);
    sources[i] = open_btf(btf);
  }
  ctf_dict_t* dict = merged_from(sources, 3);
  for (int i = 0; i < 3; i++)
    ids[i] = added(dict, ctf_ext_merged_type(dict, sources[i], ids[i]));
  ck_assert_uint_ne(ids[0], ids[1]);
  assert_id(ids[0], ids[2]);
}

TEST(a_module_brings_its_base) {
  raw_btf* module = btf_module(btf_kernel());
  btf_decl_tag(module, "late", K_WALK, 1);
  ctf_dict_t* dict = merged_from(DICTS(open_split(module, open_btf(btf_kernel()))));
  ck_assert_ptr_null(ctf_parent_name(dict));
  assert_size(dict, "struct device", 40);
  assert_declaration(dict, annotation_named(dict, CTF_EXT_K_FUNC_LINKAGE, "probe"), "probe",
                     "void probe(struct device *device)");
  const ctf_id_t walk = annotation_named(dict, CTF_EXT_K_FUNC_LINKAGE, "walk");
  assert_text(describe_annotation(dict, annotation_named(dict, CTF_EXT_K_DECL_TAG, "late")),
              scratch_format("17 late %lx 1 0", walk));

  ctf_dict_t* copy = open_bytes(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, NULL), NULL);
  assert_text(list_tags(copy, annotation_named(copy, CTF_EXT_K_FUNC_LINKAGE, "walk")),
              "decl:late@1 decl:kfunc@-1");
}

TEST(the_result_is_written_with_all_its_details) {
  raw_btf* btf = btf_with_int();
  btf_decl_tag(flagged(btf), "cold", 5, -1);
  const uint32_t pointer = btf_pointer(btf, 6);
  btf_function(btf, "f$", btf_prototype(btf, 0, ITEMS({"p", pointer, 0}, {NULL, INT, 0})),
               BTF_EXTERN);
  btf_type_tag(btf, "user", INT);
  btf_section(btf, ".bss", 0, ENTRIES({btf_variable(btf, "v", 6, BTF_STATIC), 0, 4}));
  ctf_dict_t* dict = merged_from(DICTS(open_btf(btf)));
  assert_text(btf_text(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, NULL)), "1 INT int 4 1/0/32\n"
                                                                    "2 PTR 4\n"
                                                                    "3 PROTO 0 p:2 :1\n"
                                                                    "4 TYPE_TAG user 1\n"
                                                                    "5 FUNC f$ 3 2\n"
                                                                    "6 DECL_TAG* cold 5 -1\n"
                                                                    "7 VAR v 4 0\n"
                                                                    "8 DATASEC .bss 0 7@0+4\n");
  assert_text(list_diagnostics(dict), "");
}

TEST(with_ctf_among_the_inputs_it_is_fitted_to_a_kernel) {
  raw_btf* btf = btf_with_int();
  btf_variable(btf, "outside", INT, BTF_EXTERN);
  btf_variable(btf, "inside", INT, BTF_STATIC);
  raw_dict* unit = new_unit(NULL);
  raw_variable(unit, "from_ctf", INT);
  ctf_dict_t* ctf = open_raw(unit);
  assert_ok(ctf, ctf_setmodel(ctf, CTF_MODEL_LP64));
  ctf_dict_t* dict = merged_from(DICTS(ctf, open_btf(btf)));
  assert_text(btf_text(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, NULL)),
              "1 INT int 4 1/0/32\n2 VAR inside 1 0\n3 VAR from_ctf 1 1\n");
  assert_contains(list_diagnostics(dict), "extern functions and variables are dropped");
}

TEST(a_merge_can_be_merged_and_added_to) {
  ctf_dict_t* first = merged_from(DICTS(open_btf(btf_kernel())));
  assert_ok(first, ctf_add_variable(first, "more", ctf_lookup_by_name(first, "int")));
  assert_contains(btf_text(as_btf(first, CTF_EXT_KERNEL_DEFAULT, NULL)), " VAR more 1 1\n");
  ctf_dict_t* dict = merged_from(DICTS(first, open_btf(btf_kernel())));
  assert_text(list_annotations(dict, 0), "14:walk 15:head 16:.data");
  assert_name(dict, ctf_lookup_variable(dict, "more"), "int");
  assert_contains(btf_text(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, NULL)), " VAR more 1 1\n");
}

TEST(unknown_records_are_dropped_with_one_warning) {
  raw_btf* btf = btf_with_int();
  btf_record(btf, BTF_LOCSEC, "a", 0, 0);
  btf_record(btf, BTF_LOCSEC, "b", 0, 0);
  ctf_dict_t* dict = merged_from(DICTS(open_btf(btf)));
  assert_text(list_annotations(dict, 0), "");
  assert_text(
      list_diagnostics(dict),
      "warning: records of unknown kinds are dropped: a merge cannot renumber what they cite\n");
}

TEST(longs_of_different_sizes_cannot_be_merged) {
  raw_btf* narrow = btf_new();
  btf_int(narrow, "long int", 4);
  int error = 0;
  ck_assert_ptr_null(ctf_ext_merge(DICTS(open_btf(narrow), open_btf(btf_kernel())), &error));
  assert_error(error, ECTF_DMODEL);
}
