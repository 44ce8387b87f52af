/* Writing, linking and copying BTF as CTF. */
#include "btf_calls.h"

static const char losses[] =
    "warning: enumerators that do not fit 32 bits are dropped: CTF has no place for them; the "
    "first is HUGE\n"
    "warning: parameter names are dropped: CTF has no place for them; the first is from\n"
    "warning: type tags are dropped: CTF has no place for them; the first is user\n"
    "warning: declaration tags are dropped: CTF has no place for them; the first is guarded\n"
    "warning: the linkages of functions and variables are dropped: CTF has no place for them; the "
    "first is walk\n"
    "warning: data sections are dropped: CTF has no place for them; the first is .data\n";

static void assert_has_kernels_types(ctf_dict_t* dict) {
  assert_text(describe_layout(dict, ctf_lookup_by_name(dict, "node_t")), "0 64 128 / 24");
  assert_text(list_enumerators(dict, ctf_lookup_by_name(dict, "enum sign")), "LOW=-1 HIGH=1");
  assert_text(list_whole_enumerators(dict, ctf_lookup_by_name(dict, "enum wide")), "SMALL=1");
  assert_text(list_annotations(dict, 0), "");
}

TEST(ctf_write_keeps_the_ids) {
  ctf_dict_t* source = open_btf(btf_kernel());
  ctf_dict_t* dict = reopened(source);
  assert_text(list_diagnostics(source), losses);
  ck_assert_int_eq(ctf_ext_dialect(dict), CTF_EXT_DIALECT_GNU);
  assert_has_kernels_types(dict);
  assert_text(list_types(dict, true),
              "1 2 3 {4} 5 6 7 8 9 a {b} {c} {d} {e} {f} 10 11 12 13 14 15 16 17 18 {19}");
  assert_id(ctf_lookup_by_symbol_name(dict, "walk"), K_PROTOTYPE);
  assert_id(ctf_lookup_variable(dict, "head"), K_NODE_POINTER);
}

TEST_EACH(ctf_ext_write_leaves_out_the_annotations, CTF_EXT_FORMAT_BTF) {
  ctf_dict_t* source = open_btf(btf_kernel());
  raw_symtab* table = raw_symtab_new();
  const unsigned long head = raw_symbol(table, "head", STT_OBJECT);
  const ctf_ext_write_options_t options = {.size = sizeof options,
                                           .format = row,
                                           .symbols = &table->symbols,
                                           .strings = &table->strings};
  byte_span bytes = {NULL, 0};
  bytes.data = scratch_defer(free, ctf_ext_write(source, &options, &bytes.size));
  ctf_dict_t* dict = open_bytes(bytes, table);
  assert_contains(list_diagnostics(source), losses);
  assert_has_kernels_types(dict);
  assert_found(dict, "struct node", K_NODE - 1);
  assert_found(dict, "node_t", K_NODE_T - 6);
  assert_name(dict, ctf_lookup_by_symbol(dict, head), "struct node *");
}

static ctf_dict_t* written_as_gnu(ctf_dict_t* source) {
  byte_span bytes = {NULL, 0};
  bytes.data = scratch_defer(free, ctf_ext_write(source, NULL, &bytes.size));
  return open_bytes(bytes, NULL);
}

TEST_EACH(a_module_becomes_a_child_of_its_base_as_that_is_written, 2) {
  ctf_dict_t* base = open_btf(btf_kernel());
  ctf_dict_t* module = open_split(btf_module(btf_kernel()), base);
  ctf_dict_t* dict = row == 0 ? open_bytes(written(module), NULL) : written_as_gnu(module);
  assert_ok(dict,
            ctf_import(dict, row == 0 ? open_bytes(written(base), NULL) : written_as_gnu(base)));
  ctf_membinfo_t member;
  assert_ok(dict, ctf_member_info(dict, ctf_lookup_variable(dict, "driver"), "link", &member));
  assert_name(dict, member.ctm_type, "struct node");
  assert_name(dict, ctf_lookup_by_symbol_name(dict, "probe"), "void (*) (struct device *)");
}

TEST(repeated_names_become_hidden) {
  raw_btf* btf = btf_with_int();
  btf_forward(btf, "s");
  btf_struct(btf, "s", 4, ITEMS({"a", INT, 0}));
  btf_struct(btf, "s", 8, ITEMS({"a", INT, 0}));
  ctf_dict_t* dict = reopened(open_btf(btf));
  assert_text(list_types(dict, true), "1 {2} 3 {4} 5");
}

TEST(lost_signs_and_records_are_named) {
  raw_btf* btf = btf_new();
  btf_enum(btf, "mask", 4, ITEMS({"ALL", 0, -1}));
  btf_enum(flagged(btf), "small", 4, ITEMS({"ONE", 0, 1}));
  btf_record(btf, BTF_LOCSEC, "inline.text", 0, 0);
  ctf_dict_t* dict = open_btf(btf);
  assert_text(list_enumerators(reopened(dict), 1), "ALL=-1");
  assert_text(
      list_diagnostics(dict),
      "warning: the signs of enums are dropped: CTF has no place for them; the first is ALL\n"
      "warning: records of unknown kinds are dropped: CTF has no place for them; the first "
      "is inline.text\n");
}

TEST(plain_types_lose_nothing) {
  raw_btf* btf = btf_with_int();
  btf_enum(flagged(btf), "e", 4, ITEMS({"A", 0, -1}));
  btf_prototype(btf, 0, ITEMS({NULL, INT, 0}));
  ctf_dict_t* dict = open_btf(btf);
  assert_name(reopened(dict), 3, "void (*) (int)");
  assert_text(list_diagnostics(dict), "");
}

TEST(a_link_names_each_loss_once) {
  ctf_dict_t* output = new_dict();
  add_input(output, btf_finish(btf_kernel()), "a.o");
  add_input(output, btf_finish(btf_kernel()), "b.o");
  assert_ok(output, ctf_link(output, KEEP_SYMBOLS));
  assert_text(list_diagnostics(output), losses);
  ctf_dict_t* dict = link_member(output, NULL);
  assert_has_kernels_types(dict);
  assert_name(dict, ctf_lookup_by_symbol_name(dict, "head"), "struct node *");
  ck_assert_ptr_null(strstr(list_dump(dict, CTF_SECT_TYPE), "(kind 0)"));
}

TEST(a_link_takes_types_that_differ_only_in_tags_for_one) {
  ctf_dict_t* output = new_dict();
  for (int i = 0; i < 2; i++) {
    raw_btf* btf = btf_with_int();
    btf_decl_tag(btf, i == 0 ? "a" : "b", btf_struct(btf, "s", 4, ITEMS({"m", INT, 0})), 0);
    add_input(output, btf_finish(btf), i == 0 ? "a.o" : "b.o");
  }
  assert_ok(output, ctf_link(output, 0));
  assert_text(describe_link(output), ".ctf: int, struct s, void");
}

TEST(ctf_add_type_copies_types_without_their_details) {
  ctf_dict_t* source = open_split(btf_module(btf_kernel()), open_btf(btf_kernel()));
  ctf_dict_t* dict = new_dict();
  const ctf_id_t ids[] = {CHILD_ID(M_DEVICE), K_NODE_T, K_SIGN, K_WIDE};
  for (size_t i = 0; i < COUNT_OF(ids); i++)
    ck_assert(
        ctf_type_compat(dict, added(dict, ctf_add_type(dict, source, ids[i])), source, ids[i]));
  assert_declaration(dict, ctf_add_type(dict, source, K_PROTOTYPE), "f",
                     "int f(struct node *, int, ...)");
  assert_has_kernels_types(dict);
  assert_text(describe_layout(dict, ctf_lookup_by_name(dict, "struct device")), "0 192 256 / 40");
  assert_text(list_tags(dict, ctf_lookup_by_name(dict, "struct node")), "");
}
