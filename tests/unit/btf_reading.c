/* What GNU's calls see in BTF. */
#include "btf_calls.h"

TEST_EACH(every_kind_reads_alike_in_every_form, BTF_FORMAT_COUNT) {
  const raw_btf* kernel = btf_kernel_as(btf_format_at(row));
  const byte_span bytes = btf_finish(kernel);
  ctf_dict_t* dict = open_bytes(bytes, NULL);
  assert_text(list_types(dict, true), "1 2 3 5 6 7 8 9 a 10 11 12 13 14 15 16 17 18 {19}");
  assert_text(describe_encoding(dict, K_INT), "1/0/32");
  assert_text(describe_encoding(dict, K_DOUBLE), "2/0/64");
  assert_name(dict, K_USER_POINTER, "int *");
  assert_text(list_members(dict, K_NODE_T, 0), "next:7@0 data:5@64 bits:19@128");
  assert_text(describe_encoding(dict, K_BITS), "1/0/3");
  assert_text(list_members(dict, K_EITHER, 0), "whole:1@0 real:3@0");
  assert_text(list_enumerators(dict, K_SIGN), "LOW=-1 HIGH=1");
  assert_text(list_whole_enumerators(dict, K_WIDE), "SMALL=1 HUGE=1099511627776");
  assert_name(dict, K_PROTOTYPE, "int (*) (struct node *, int, ...)");
  assert_name(dict, K_VOID_POINTER, "void *");
  assert_name(dict, K_ARRAY, "double [5]");
  assert_name(dict, K_RESTRICT, "struct node *volatile const restrict");
  assert_found(dict, "union opaque", K_OPAQUE);
  assert_found(dict, "void", K_VOID);
  assert_size(dict, "node_t", 24);
  assert_text(list_entries(dict, K_DATA), "c@16+8");
  assert_text(list_tags(dict, K_NODE), "decl:guarded@1");
  assert_text(list_diagnostics(dict), "");
  assert_same_bytes(bytes, btf_finish(kernel));
}

TEST_EACH(the_dict_says_how_it_was_stored, 2) {
  ctf_dict_t* dict = open_btf(btf_kernel_as(btf_format_at(row)));
  ck_assert_int_eq(ctf_ext_dialect(dict), CTF_EXT_DIALECT_BTF);
  ck_assert_int_eq(ctf_ext_format(dict), CTF_EXT_FORMAT_BTF);
  ck_assert_int_eq(ctf_ext_version(dict), 1);
  ck_assert_int_eq(ctf_ext_byte_order(dict), row == 0 ? CTF_EXT_ORDER_LITTLE : CTF_EXT_ORDER_BIG);
  ck_assert_int_eq(ctf_ext_is_compressed(dict), 0);
  assert_text(ctf_parent_name(dict), NULL);
  assert_text(ctf_cuname(dict), NULL);
}

TEST(the_format_describes_itself) {
  const ctf_ext_format_info_t* info = ctf_ext_format_info(CTF_EXT_FORMAT_BTF);
  assert_text(info->name, "btf");
  assert_text(info->section_name, ".BTF");
  assert_text(info->outline_section, ".BTF.base");
  assert_text(info->dependent_sections[0], ".BTF.ext");
  assert_text(info->dependent_sections[1], ".BTF_ids");
  assert_text(info->dependent_sections[2], NULL);
  ck_assert(info->from == CTF_EXT_FROM_BTF && !info->has_compression && !info->has_archives);
  for (int format = 0; format < CTF_EXT_FORMAT_BTF; format++) {
    info = ctf_ext_format_info(format);
    ck_assert(info->from == CTF_EXT_FROM_CTF && info->has_compression);
    assert_text(info->outline_section, NULL);
    assert_text(info->dependent_sections[0], NULL);
  }
}

TEST(a_file_without_records_has_only_void) {
  ctf_dict_t* dict = open_btf(btf_new());
  assert_text(list_types(dict, true), "1");
  assert_name(dict, 1, "void");
  ck_assert_int_eq(ctf_type_size(dict, 1), 0);
  assert_text(list_annotations(dict, 0), "");
}

TEST(the_strings_may_come_first) {
  raw_btf* btf = btf_with_int();
  raw_pad(&btf->strings, 4);
  const byte_span bytes = btf_finish(btf);
  memcpy(mempcpy(bytes.data + 24, btf->strings.data, btf->strings.size), btf->types.data,
         btf->types.size);
  raw_store(bytes.data + BTF_TYPE_OFFSET, 4, btf->strings.size, HOST_IS_BIG_ENDIAN);
  raw_store(bytes.data + BTF_STRING_OFFSET, 4, 0, HOST_IS_BIG_ENDIAN);
  assert_size(open_bytes(bytes, NULL), "int", 4);
}

TEST(functions_and_variables_are_symbols) {
  ctf_dict_t* dict = open_btf(btf_kernel());
  assert_text(list_symbols(dict, true), "walk:a");
  assert_text(list_symbols(dict, false), "head:7");
  assert_text(list_variables(dict), "head:7");
  assert_id(ctf_lookup_by_symbol_name(dict, "walk"), K_PROTOTYPE);
  assert_id(ctf_lookup_by_symbol_name(dict, "head"), K_NODE_POINTER);
  assert_id(ctf_lookup_variable(dict, "head"), K_NODE_POINTER);
  assert_found(dict, "walk", K_PROTOTYPE);
  assert_not_found(dict, "head");
  assert_not_found(dict, "user");
}

TEST(a_symbol_table_gives_them_numbers) {
  raw_symtab* table = raw_symtab_new();
  raw_symbol(table, "absent", STT_OBJECT);
  const unsigned long walk = raw_symbol(table, "walk", STT_FUNC);
  const unsigned long head = raw_symbol(table, "head", STT_OBJECT);
  ctf_dict_t* dict = open_bytes(btf_finish(btf_kernel()), table);
  assert_id(ctf_lookup_by_symbol(dict, head), K_NODE_POINTER);
  assert_fails(dict, ctf_lookup_by_symbol(dict, 1), ECTF_NOTYPEDAT);
  ctf_funcinfo_t info;
  assert_ok(dict, ctf_func_info(dict, walk, &info));
  ck_assert(info.ctc_return == K_INT && info.ctc_argc == 2 && info.ctc_flags == CTF_FUNC_VARARG);
}

TEST(a_nameless_function_is_no_symbol) {
  raw_btf* btf = btf_with_int();
  btf_function(btf, NULL, btf_prototype(btf, INT, NO_ITEMS), BTF_STATIC);
  assert_text(list_symbols(open_btf(btf), true), "");
}

TEST_EACH(annotations_are_nameless_and_unknown, 5) {
  static const ctf_id_t ids[] = {K_USER_TAG, K_WALK, K_HEAD, K_DATA, K_KFUNC_TAG};
  ctf_dict_t* dict = open_btf(btf_kernel());
  ck_assert_int_eq(ctf_type_kind(dict, ids[row]), CTF_K_UNKNOWN);
  assert_text(ctf_type_name_raw(dict, ids[row]), "");
  assert_fails(dict, ctf_type_size(dict, ids[row]), ECTF_NONREPRESENTABLE);
}

/* The last prototype ends the section, and so cannot be read ahead of. */
TEST_EACH(prototypes_have_any_number_of_parameters, 2 * 10) {
  const unsigned count = row / 2;
  btf_item parameters[10];
  raw_btf* btf = btf_new();
  for (unsigned i = 0; i < COUNT_OF(parameters); i++)
    parameters[i] = (btf_item){scratch_format("p%u", i), btf_int(btf, "int", 4), 0};
  const ctf_id_t function = btf_prototype(btf, 0, parameters, count);
  for (int i = 0; i < 4 * (row % 2); i++)
    btf_typedef(btf, "after", INT);
  ctf_dict_t* dict = open_btf(btf);
  ctf_funcinfo_t info;
  ctf_id_t types[10];
  const char* names[10];
  assert_ok(dict, ctf_func_type_info(dict, function, &info));
  assert_ok(dict, ctf_func_type_args(dict, function, 10, types));
  assert_ok(dict, ctf_ext_func_arg_names(dict, function, 10, names));
  ck_assert(info.ctc_argc == count && info.ctc_flags == 0);
  assert_name(dict, info.ctc_return, "void");
  for (unsigned i = 0; i < count; i++) {
    assert_id(types[i], i + 1);
    assert_text(names[i], parameters[i].name);
  }
}

TEST(thousands_of_records_keep_their_ids) {
  enum { COUNT = 3000 };
  raw_btf* btf = btf_new();
  for (int i = 0; i < COUNT; i++)
    btf_typedef(btf, scratch_format("t%d", i), btf_pointer(btf, 0));
  ctf_dict_t* dict = open_btf(btf);
  for (ctf_id_t i = 0; i < COUNT; i++) {
    assert_found(dict, scratch_format("t%lu", i), (2 * i) + 2);
    assert_id(ctf_type_reference(dict, (2 * i) + 1), (2 * COUNT) + 1);
  }
}

static const struct {
  const char* name;
  unsigned size, stored, format;
} integers[] = {{"char", 1, 1, CTF_INT_SIGNED | CTF_INT_CHAR},
                {"signed char", 1, 3, CTF_INT_SIGNED | CTF_INT_CHAR},
                {"unsigned char", 1, 0, CTF_INT_CHAR},
                {"_Bool", 1, 4, CTF_INT_BOOL},
                {"u8", 1, 0, 0},
                {"__int128", 16, 1, CTF_INT_SIGNED}};

TEST_EACH(characters_are_known_by_their_names, COUNT_OF(integers)) {
  raw_btf* btf = btf_new();
  const unsigned bits = 8 * integers[row].size;
  btf_scalar(btf, integers[row].name, integers[row].size, integers[row].stored, 0, bits);
  assert_text(describe_encoding(open_btf(btf), 1),
              scratch_format("%u/0/%u", integers[row].format, bits));
}

static const struct {
  const char* name;
  unsigned size, format;
} floats[] = {{"float", 4, CTF_FP_SINGLE},
              {"double", 8, CTF_FP_DOUBLE},
              {"long double", 16, CTF_FP_LDOUBLE},
              {"long double", 8, CTF_FP_LDOUBLE},
              {"complex float", 8, CTF_FP_CPLX},
              {"complex double", 16, CTF_FP_DCPLX},
              {"complex long double", 32, CTF_FP_LDCPLX}};

TEST_EACH(floats_are_known_by_name_and_size, COUNT_OF(floats)) {
  raw_btf* btf = btf_new();
  btf_float(btf, floats[row].name, floats[row].size);
  assert_text(describe_encoding(open_btf(btf), 1),
              scratch_format("%u/0/%u", floats[row].format, 8 * floats[row].size));
}

TEST(i386_has_a_long_double_of_twelve_bytes) {
  ctf_archive_t* archive = keep_archive(ctf_open(DATA_DIR "/btf/gcc16-i386.o", NULL, NULL));
  assert_size(open_member(archive, NULL), "long double", 12);
}

TEST_EACH(a_long_gives_the_size_of_pointers, 4) {
  raw_btf* btf = btf_new();
  const int size = row % 2 == 0 ? 4 : 8;
  const ctf_id_t pointer =
      btf_pointer(btf, btf_int(btf, row < 2 ? "long" : "long unsigned int", size));
  ctf_dict_t* dict = open_bytes(btf_finish(btf), NULL);
  ck_assert_int_eq(ctf_type_size(dict, pointer), size);
  ck_assert_int_eq(ctf_ext_model_is_known(dict), 1);
}

TEST(without_a_long_the_model_is_the_hosts) {
  ctf_dict_t* dict = open_bytes(btf_finish(btf_with_int()), NULL);
  ck_assert_int_eq(ctf_getmodel(dict), CTF_MODEL_NATIVE);
  ck_assert_int_eq(ctf_ext_model_is_known(dict), 0);
}

TEST(bit_fields_of_one_type_and_width_share_a_slice) {
  raw_btf* btf = btf_with_int();
  const uint32_t alias = btf_typedef(btf, "t", INT);
  const ctf_id_t record = btf_struct(flagged(btf), "s", 8,
                                     ITEMS({"a", INT, BIT_FIELD(0, 3)}, {"b", INT, BIT_FIELD(3, 3)},
                                           {"c", INT, BIT_FIELD(6, 4)},
                                           {"d", alias, BIT_FIELD(10, 3)}, {"whole", INT, 32}));
  ctf_dict_t* dict = open_btf(btf);
  assert_text(list_members(dict, record, 0), "a:5@0 b:5@3 c:6@6 d:7@10 whole:1@32");
  assert_text(list_types(dict, true), "1 2 3 4 {5} {6} {7}");
  assert_text(describe_encoding(dict, 6), "1/0/4");
  assert_id(ctf_type_reference(dict, 7), alias);
}

TEST(without_the_flag_a_narrow_integer_is_the_bit_field) {
  raw_btf* btf = btf_with_int();
  const uint32_t narrow = btf_scalar(btf, "int", 4, 1, 2, 5);
  const ctf_id_t record = btf_struct(btf, "s", 1 << 22, ITEMS({"far", narrow, 1 << 24}));
  ctf_dict_t* dict = open_btf(btf);
  assert_text(list_members(dict, record, 0), "far:2@16777216");
  ctf_ext_extent_t extent;
  assert_ok(dict, ctf_ext_type_extent(dict, narrow, &extent));
  ck_assert(extent.first_bit == 2 && extent.bits == 5 && extent.is_bit_field);
  assert_found(dict, "int", INT);
}

TEST_EACH(huge_structs_keep_their_sizes_and_members, 2 * 3) {
  static const uint32_t sizes[] = {536870911, 536870912, 0xfffffffe};
  raw_btf* btf = btf_with_int();
  btf_struct(row % 2 ? flagged(btf) : btf, "s", sizes[row / 2],
             ITEMS({"first", INT, 0}, {"last", INT, 0x7f000020}));
  const ctf_id_t after = btf_typedef(btf, "after", INT);
  ctf_dict_t* dict = open_btf(btf);
  assert_text(list_members(dict, 2, 0),
              row % 2 ? "first:1@0 last:5@32" : "first:1@0 last:1@2130706464");
  assert_found(dict, "after", after);
  if (row / 2 < 2 || sizeof(ssize_t) > 4)
    assert_size(dict, "struct s", sizes[row / 2]);
}

TEST(gccs_mark_of_a_size_that_does_not_fit_is_no_size) {
  raw_btf* btf = btf_with_int();
  const ctf_id_t record = btf_struct(btf, "s", UINT32_MAX, ITEMS({"a", INT, 0}));
  ctf_dict_t* dict = open_btf(btf);
  assert_fails(dict, ctf_type_size(dict, record), EOVERFLOW);
  assert_text(list_members(dict, record, 0), "a:1@0");
}

TEST(a_count_may_pass_sixteen_bits) {
  enum { COUNT = 70000 };
  btf_item* members = scratch_alloc(COUNT * sizeof *members);
  for (int i = 0; i < COUNT; i++)
    members[i] = (btf_item){i + 1 == COUNT ? "last" : NULL, INT, INT64_C(32) * i};
  raw_btf* btf = btf_with_int();
  const ctf_id_t record = btf_struct(btf, "s", 4 * COUNT, members, COUNT);
  assert_text(describe_member(open_btf(btf), record, "last"), "1@2239968");
}

/* The second row has a type tag, which makes the reader take another way. */
TEST_EACH(id_0_is_void_unless_something_has_it_by_value, 2) {
  raw_btf* btf = btf_with_int();
  const uint32_t vector = btf_typedef(btf, "vector", 0);
  const uint32_t lock = btf_typedef(btf, "lock", 0);
  const uint32_t constant = btf_const(btf, 0);
  const ctf_id_t pointer = btf_pointer(btf, constant);
  const ctf_id_t array = btf_array(btf, 0, 2);
  const ctf_id_t record = btf_struct(
      flagged(btf), "s", 64,
      ITEMS({"a", 0, 0}, {"b", vector, 128}, {"c", constant, 256}, {"d", 0, BIT_FIELD(384, 1)}));
  btf_variable(btf, "bare", 0, BTF_GLOBAL);
  btf_variable(btf, "fixed", constant, BTF_GLOBAL);
  btf_variable(btf, "marker", constant, BTF_EXTERN);
  if (row == 1)
    btf_type_tag(btf, "unused", INT);
  ctf_dict_t* dict = open_btf(btf);
  assert_text(list_members(dict, record, 0), "a:0@0 b:2@128 c:0@256 d:0@384");
  assert_fails(dict, ctf_type_size(dict, vector), ECTF_NONREPRESENTABLE);
  assert_fails(dict, ctf_type_size(dict, array), ECTF_NONREPRESENTABLE);
  assert_text(list_variables(dict), "bare:0 fixed:0 marker:4");
  assert_name(dict, ctf_type_resolve(dict, lock), "void");
  assert_name(dict, pointer, "const void *");
}

TEST(of_one_name_the_first_definition_is_root) {
  raw_btf* btf = btf_with_int();
  btf_forward(btf, "s");
  const ctf_id_t first = btf_struct(btf, "s", 4, ITEMS({"a", INT, 0}));
  btf_struct(btf, "s", 8, ITEMS({"b", INT, 0}));
  const ctf_id_t other_tag = btf_union(btf, "s", 4, ITEMS({"a", INT, 0}));
  const ctf_id_t alias = btf_typedef(btf, "s", INT);
  btf_typedef(btf, "s", first);
  ctf_dict_t* dict = open_btf(btf);
  /* The first lookups scan, and later ones use an index. */
  for (int i = 0; i < 10; i++) {
    assert_found(dict, "struct s", first);
    assert_found(dict, "union s", other_tag);
    assert_found(dict, "s", alias);
  }
  assert_text(list_types(dict, true), "1 {2} 3 {4} 5 6 {7} 8");
  assert_text(list_types(dict, false), "1 3 5 6 8");
}

TEST(a_type_wins_its_name_from_a_function) {
  raw_btf* btf = btf_with_int();
  const uint32_t prototype = btf_prototype(btf, INT, NO_ITEMS);
  btf_function(btf, "both", prototype, BTF_STATIC);
  btf_function(btf, "both", btf_prototype(btf, 0, NO_ITEMS), BTF_STATIC);
  const ctf_id_t alias = btf_typedef(btf, "both", INT);
  ctf_dict_t* dict = open_btf(btf);
  assert_found(dict, "both", alias);
  assert_id(ctf_lookup_by_symbol_name(dict, "both"), prototype);
}

TEST_EACH(kinds_20_to_22_are_stepped_over, 2) {
  raw_btf* btf = btf_new_as(btf_format_at(row));
  btf_record(btf, BTF_LOC_PARAM, NULL, 2, 8);
  for (int i = 0; i < 3; i++)
    btf_word(btf, 999);
  btf_record(btf, BTF_LOC_PROTO, NULL, 1, 0);
  btf_word(btf, 1);
  btf_record(btf, BTF_LOCSEC, "inline.text", 1, 0);
  for (int i = 0; i < 3; i++)
    btf_word(btf, 2);
  btf_int(btf, "int", 4);
  ctf_dict_t* dict = open_btf(btf);
  assert_found(dict, "int", 4);
  assert_text(list_types(dict, true), "4 5");
  assert_text(list_annotations(dict, 0), "1: 2: 3:inline.text");
  assert_text(describe_annotation(dict, 3), "22 inline.text 0 -1 0");
}

TEST_EACH(a_layout_section_lets_an_unknown_kind_be_stepped_over, 2 * 2) {
  const unsigned kind = row < 2 ? 23 : 127;
  raw_btf* btf = btf_new_as(btf_format_at(row % 2));
  btf_describe_kind(btf, kind, 4, 8);
  btf_record(btf, kind, "novel", 2, 999);
  for (int i = 0; i < 5; i++)
    btf_word(btf, 999);
  btf_int(btf, "int", 4);
  ctf_dict_t* dict = open_btf(btf);
  assert_found(dict, "int", 2);
  assert_text(list_annotations(dict, (int)kind), "1:novel");
}

static const struct {
  const char* comment;
  const char* index_name;
  int order;
  const char* name;
} nests[] = {{"GCC: (GNU) 12.2.0", "long", CTF_EXT_ARRAYS_INSIDE_OUT, "int [2][3]"},
             {"GCC: (GNU) 16.1.0", "long", CTF_EXT_ARRAYS_OUTERMOST_FIRST, "int [3][2]"},
             {"", "__ARRAY_SIZE_TYPE__", CTF_EXT_ARRAYS_OUTERMOST_FIRST, "int [3][2]"},
             {"", "long", CTF_EXT_ARRAYS_UNKNOWN, "int [3][2]"}};

TEST_EACH(the_producer_tells_how_arrays_nest, COUNT_OF(nests)) {
  raw_btf* btf = btf_new();
  btf_int(btf, nests[row].index_name, 8);
  const ctf_id_t grid = btf_array(btf, btf_array(btf, btf_int(btf, "int", 4), 2), 3);
  const char* comment = nests[row].comment;
  ctf_dict_t* dict = open_contents(
      raw_elf((raw_elf_contents){.elf_class = {true, HOST_IS_BIG_ENDIAN},
                                 .btf = btf_finish(btf),
                                 .comment = scratch_copy(comment, strlen(comment) + 1, 0)}));
  ck_assert_int_eq(ctf_ext_array_order(dict), nests[row].order);
  assert_name(dict, grid, nests[row].name);
  /* A raw file has no .comment, so what is written must say it. */
  ctf_dict_t* copy = open_bytes(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, NULL), NULL);
  ck_assert_int_eq(ctf_ext_array_order(copy), nests[row].order);
  assert_name(copy, grid, nests[row].name);
}
