/* Fitting BTF to what Linux loads. tests/formats/btf asks a real kernel. */
#include "btf_calls.h"

#define FIRST_RECORD "1 INT int 4 1/0/32\n"

/* The dict must cause one warning, which has that text. */
static void assert_fitted(const raw_btf* btf, const char* records, const char* warning) {
  ctf_dict_t* dict = open_contents(btf_object(btf, NULL));
  assert_text(btf_text(as_btf(dict, CTF_EXT_KERNEL_FIT, NULL)),
              scratch_format(FIRST_RECORD "%s", records));
  const char* messages = list_diagnostics(dict);
  assert_contains(messages, warning);
  assert_text(strchr(messages, '\n'), "\n");
}

TEST_EACH(by_default_only_btf_is_left_as_it_is, 2 * 3) {
  static const bool is_fitted[2][3] = {{false, true, false}, {true, true, false}};
  raw_btf* btf = btf_with_int();
  btf_typedef(btf, "a$b", INT);
  raw_dict* raw = new_unit(NULL);
  raw_typedef(raw, "a$b", INT);
  assert_contains(btf_text(as_btf(row / 3 == 0 ? open_btf(btf) : open_raw(raw), row % 3, NULL)),
                  is_fitted[row / 3][row % 3] ? "2 TYPEDEF a_b 1\n" : "2 TYPEDEF a$b 1\n");
}

TEST(what_fits_loses_nothing) {
  ctf_dict_t* source = open_btf(btf_kernel());
  ctf_dict_t* dict = open_bytes(as_btf(source, CTF_EXT_KERNEL_FIT, NULL), NULL);
  assert_text(list_diagnostics(source), "");
  assert_fails(dict, ctf_ext_lookup_by_file_id(dict, KERNEL_RECORDS + 1), ECTF_BADID);
  assert_text(list_annotations(dict, 0), "12:user 13:guarded 14:walk 15:kfunc 16:head 17:.data");
}

TEST(a_file_has_at_least_one_type) {
  assert_text(btf_text(as_btf(new_dict(), CTF_EXT_KERNEL_DEFAULT, NULL)),
              "1 INT long int 8 1/0/64\n");
}

TEST(names_become_identifiers) {
  raw_btf* btf = btf_with_int();
  btf_struct(btf, "a$b", 4, ITEMS({"9th", INT, 0}));
  btf_enum(btf, NULL, 4, ITEMS({"\xc3\xa9", 0, 0}, {NULL, 0, 1}));
  btf_variable(btf, "count.1", INT, BTF_STATIC);
  btf_typedef(btf, scratch_format("t%0512d", 0), INT);
  assert_fitted(btf,
                scratch_format("2 STRUCT a_b 4 _9th:1@0\n3 ENUM 4 __=0 _=1\n4 TYPEDEF t%0511d 1\n"
                               "5 VAR count.1 1 0\n",
                               0),
                "names that a kernel would refuse are changed; the first is a$b");
}

TEST(only_a_functions_parameters_are_given_names) {
  raw_btf* btf = btf_with_int();
  btf_prototype(btf, 0, ITEMS({NULL, INT, 0}));
  const uint32_t prototype =
      btf_prototype(btf, 0, ITEMS({"a", INT, 0}, {NULL, INT, 0}, {NULL, 0, 0}));
  btf_function(btf, "f", btf_typedef(btf, "t", prototype), BTF_GLOBAL);
  btf_function(btf, NULL, 2, BTF_STATIC);
  assert_fitted(btf,
                "2 PROTO 0 :1\n3 PROTO 0 a:1 :1 :0\n4 TYPEDEF t 3\n"
                "5 PROTO 0 a:1 arg2:1 :0\n6 FUNC f 5 1\n",
                "parameter names are invented");
}

TEST(a_bases_prototype_without_names_is_repeated_with_some) {
  raw_btf* base = btf_with_int();
  const uint32_t bare = btf_prototype(base, 0, ITEMS({NULL, INT, 0}));
  const uint32_t named = btf_prototype(base, 0, ITEMS({"a", INT, 0}));
  raw_btf* module = btf_new_split(base);
  btf_function(module, "f", bare, BTF_GLOBAL);
  btf_function(module, "g", bare, BTF_GLOBAL);
  btf_function(module, "h", named, BTF_GLOBAL);
  assert_text(split_btf_text(as_btf(open_split(module, open_btf(base)), CTF_EXT_KERNEL_FIT, NULL),
                             btf_finish(base)),
              "4 PROTO 0 arg1:1\n5 FUNC f 4 1\n6 FUNC g 4 1\n7 FUNC h 3 1\n");
}

TEST(externs_are_dropped) {
  raw_btf* btf = btf_with_int();
  btf_variable(btf, "v", INT, BTF_EXTERN);
  btf_function(btf, "f", btf_prototype(btf, 0, NO_ITEMS), BTF_EXTERN);
  assert_fitted(
      btf, "2 PROTO 0\n",
      "extern functions and variables are dropped: a kernel would refuse them; the first is v");
}

TEST(variables_without_a_size_are_dropped) {
  raw_btf* btf = btf_with_int();
  btf_variable(btf, "v", btf_forward(btf, "s"), BTF_GLOBAL);
  btf_variable(btf, "w", 0, BTF_GLOBAL);
  assert_fitted(btf, "2 FWD s 0\n", "variables whose types a kernel would refuse are dropped");
}

TEST(impossible_arrays_and_prototypes_become_void) {
  raw_btf* btf = btf_with_int();
  const uint32_t forward = btf_forward(btf, "s");
  btf_pointer(btf, btf_array(btf, INT, 1 << 30));
  btf_array(btf, forward, 1);
  btf_prototype(btf, 0, ITEMS({"a", forward, 0}));
  btf_prototype(btf, forward, NO_ITEMS);
  btf_array(btf, INT, (1 << 30) - 1);
  btf_prototype(btf, btf_typedef(btf, "nothing", 0), NO_ITEMS);
  assert_fitted(btf,
                "2 FWD s 0\n3 PTR 0\n4 ARRAY 0 1[1073741823]:1\n5 TYPEDEF nothing 0\n6 PROTO 0\n",
                "arrays and function types that a kernel would refuse are dropped");
}

TEST(impossible_members_leave_holes_and_the_rest_ascend) {
  raw_btf* btf = btf_with_int();
  const uint32_t record =
      btf_struct(flagged(btf), "s", 12,
                 ITEMS({"void", 0, 0}, {"late", INT, 64}, {"past", INT, 72}, {"early", INT, 0},
                       {"unaligned", INT, 33}, {"wide", INT, BIT_FIELD(0, 33)}));
  btf_decl_tag(btf, "kept", record, 1);
  btf_union(btf, "u", 8, ITEMS({"a", INT, 0}, {"b", INT, 32}));
  assert_fitted(
      btf, "2 STRUCT s 12 early:1@0 late:1@64\n3 UNION u 8 a:1@0\n4 DECL_TAG kept 2 1\n",
      "members that a kernel would refuse are dropped, and leave holes; the first is void");
}

TEST(numbers_of_other_sizes_become_arrays) {
  raw_btf* btf = btf_with_int();
  btf_float(btf, "complex long double", 32);
  btf_int(btf, "i24", 3);
  btf_enum(btf, "e", 3, ITEMS({"A", 0, 0}));
  btf_float(btf, "f8", 1);
  assert_fitted(btf,
                "2 ARRAY 0 6[2]:7\n3 ARRAY 0 8[3]:7\n4 ARRAY 0 8[3]:7\n5 ARRAY 0 8[1]:7\n"
                "6 FLOAT long double 16\n7 INT __ARRAY_SIZE_TYPE__ 4 0/0/32\n"
                "8 INT unsigned char 1 0/0/8\n",
                "numbers of unusual sizes become arrays; the first is complex long double");
}

TEST(a_misaligned_float_becomes_an_array_of_one) {
  raw_btf* btf = btf_with_int();
  const uint32_t real = btf_float(btf, "double", 8);
  btf_struct(btf, "s", 24, ITEMS({"odd", real, 32}, {"even", real, 128}));
  assert_fitted(btf,
                "2 FLOAT double 8\n3 STRUCT s 24 odd:5@32 even:2@128\n"
                "4 INT __ARRAY_SIZE_TYPE__ 4 0/0/32\n5 ARRAY 0 2[1]:4\n",
                "not aligned become arrays of one");
}

TEST(a_wide_enum_bit_field_becomes_an_integer) {
  raw_btf* btf = btf_with_int();
  const uint32_t wide = btf_enum64(flagged(btf), "e", ITEMS({"A", 0, INT64_MIN}));
  btf_struct(flagged(btf), "s", 16,
             ITEMS({"a", wide, BIT_FIELD(0, 33)}, {"b", wide, BIT_FIELD(64, 32)}));
  assert_fitted(btf,
                "2 ENUM64* e 8 A=-9223372036854775808\n3 STRUCT* s 16 a:4@0+33 b:2@64+32\n"
                "4 INT long long int 8 1/0/64\n",
                "enum bit-fields of more than 32 bits become integers");
}

TEST(sections_keep_only_variables_that_lie_apart_within_them) {
  raw_btf* btf = btf_with_int();
  const uint32_t v = btf_variable(btf, "v", INT, BTF_GLOBAL);
  btf_section(btf, ".bss", 0, ENTRIES({v, 0, 4}));
  btf_section(btf, ".data", 20,
              ENTRIES({v, 8, 4}, {v, 0, 4}, {v, 2, 4}, {v, 12, 3}, {v, 17, 4}, {INT, 4, 4}));
  assert_fitted(btf, "2 VAR v 1 1\n3 DATASEC .data 20 2@0+4 2@8+4\n",
                "data sections, or entries in them, that a kernel would refuse are dropped");
}

TEST(tags_stay_only_where_a_kernel_takes_them) {
  raw_btf* btf = btf_with_int();
  const uint32_t user = btf_type_tag(btf, "user", INT);
  const uint32_t pointer = btf_pointer(btf, btf_type_tag(flagged(btf), "noderef", user));
  const uint32_t alias = btf_typedef(btf, "t", user);
  btf_decl_tag(btf, "on a pointer", pointer, -1);
  btf_decl_tag(btf, "on no item", alias, 0);
  btf_decl_tag(flagged(btf), "packed", alias, -1);
  btf_decl_tag(btf, "kept", alias, -1);
  btf_decl_tag(btf, "on no parameter", btf_function(btf, "f", btf_prototype(btf, 0, NO_ITEMS), 0),
               0);
  assert_fitted(
      btf,
      "2 PTR 5\n3 TYPEDEF t 1\n4 PROTO 0\n5 TYPE_TAG user 1\n6 DECL_TAG kept 3 -1\n7 FUNC f 4 0\n",
      "tags that a kernel would refuse are dropped; the first is noderef");
}

TEST(a_modules_tag_on_its_base_is_dropped) {
  raw_btf* module = btf_new_split(btf_kernel());
  btf_decl_tag(module, "late", K_WALK, 0);
  ctf_dict_t* dict = open_split(module, open_btf(btf_kernel()));
  assert_text(split_btf_text(as_btf(dict, CTF_EXT_KERNEL_FIT, NULL), btf_finish(btf_kernel())), "");
  assert_contains(list_diagnostics(dict), "would refuse are dropped; the first is late");
}

TEST(unknown_records_are_dropped) {
  raw_btf* btf = btf_with_int();
  btf_record(btf, BTF_LOCSEC, "inline.text", 0, 0);
  assert_fitted(btf, "", "records of unknown kinds are dropped");
}

TEST(types_follow_what_they_hold_and_a_long_chain_gets_a_pointer_into_it) {
  enum { LENGTH = 20 };
  raw_btf* btf = btf_new();
  for (int id = 1; id <= LENGTH; id++)
    btf_typedef(btf, "t", id + 1);
  btf_int(btf, "int", 4);
  const char* text = btf_text(as_btf(open_btf(btf), CTF_EXT_KERNEL_FIT, NULL));
  assert_contains(text, "1 PTR ");
  assert_contains(text, "\n2 INT int 4 1/0/32\n");
  assert_contains(text, "\n21 TYPEDEF t 20\n");
}

TEST_EACH(at_most_65535_items_are_taken, 2) {
  const size_t count = UINT16_MAX + row;
  btf_item* enumerators = scratch_alloc(count * sizeof *enumerators);
  raw_btf* btf = btf_with_int();
  btf_force_name(btf, "int", 1);
  for (size_t i = 0; i < count; i++)
    enumerators[i].name = "int";
  btf_enum(btf, "crowd", 4, enumerators, count);
  ctf_dict_t* dict = merged_from(DICTS(open_btf(btf)));
  as_btf(dict, CTF_EXT_KERNEL_IGNORE, NULL);
  if (row == 0) {
    as_btf(dict, CTF_EXT_KERNEL_FIT, NULL);
  } else {
    assert_null(dict, try_btf(dict, CTF_EXT_KERNEL_FIT, NULL).data, ECTF_DTFULL);
    const char* message = list_diagnostics(dict);
    assert_contains(message, "crowd");
    assert_contains(message, "65535");
  }
}
