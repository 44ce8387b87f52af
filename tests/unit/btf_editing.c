/* Adding to an opened BTF dict, undoing that, and dumping it. */
#include "btf_calls.h"

static const char* list_dump_of_kernel(ctf_sect_names_t section) {
  return list_dump(open_btf(btf_kernel()), section);
}

static void add_several(ctf_dict_t* dict) {
  const ctf_id_t record = add_struct(dict, "added", TYPES(K_NODE, K_BITS));
  add_pointer(dict, K_VOID);
  assert_ok(dict, ctf_add_variable(dict, "more", record));
  assert_ok(dict, ctf_add_func_sym(dict, "run", K_PROTOTYPE));
}

TEST(added_types_follow_the_implied_ones) {
  ctf_dict_t* dict = open_btf(btf_kernel());
  add_several(dict);
  assert_found(dict, "struct added", K_BITS + 1);
  assert_text(list_members(dict, K_BITS + 1, 0), "a:6@0 b:19@192");
  assert_id(ctf_lookup_variable(dict, "more"), K_BITS + 1);
  assert_id(ctf_lookup_variable(dict, "head"), K_NODE_POINTER);
  assert_id(ctf_lookup_by_symbol_name(dict, "run"), K_PROTOTYPE);
  assert_text(list_tags(dict, K_BITS + 1), "");
  assert_text(list_annotations(dict, CTF_EXT_K_VAR), "c:head");
}

/* As in CTF. */
TEST(an_added_type_is_root_if_it_was_added_so) {
  ctf_dict_t* dict = open_btf(btf_with_int());
  const ctf_id_t first = add_enum(dict, "e", "A", 1);
  add_enum(dict, "e", "B", 2);
  added(dict, ctf_add_struct(dict, NONROOT, "s"));
  assert_found(dict, "A", first);
  assert_not_found(dict, "struct s");
  assert_text(list_types(dict, true), "1 2 3 4 {5}");
}

TEST(they_are_written_after_the_files_own_records) {
  ctf_dict_t* dict = open_btf(btf_kernel());
  add_several(dict);
  assert_text(btf_text(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, NULL)),
              scratch_format("%s"
                             "24 STRUCT* added 25 a:6@0 b:1@192+3\n"
                             "25 PTR 0\n"
                             "26 FUNC run 10 1\n"
                             "27 VAR more 24 1\n",
                             btf_text(btf_finish(btf_kernel()))));
  assert_text(list_diagnostics(dict), "");
}

TEST(those_of_a_module_follow_its_own) {
  const raw_btf* kernel = btf_kernel();
  ctf_dict_t* dict = open_split(btf_module(kernel), open_btf(kernel));
  add_struct(dict, "node", TYPES(K_NODE, CHILD_ID(M_DEVICE)));
  const byte_span base = btf_finish(kernel);
  assert_text(split_btf_text(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, NULL), base),
              scratch_format("%s31 STRUCT node 64 a:6@0 b:24@192\n",
                             split_btf_text(btf_finish(btf_module(kernel)), base)));
}

TEST(additions_to_the_base_move_the_modules_ids) {
  ctf_dict_t* base = open_btf(btf_kernel());
  ctf_dict_t* dict = open_split(btf_module(btf_kernel()), base);
  add_typedef(base, "extra", K_INT);
  const char* text = split_btf_text(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, NULL),
                                    as_btf(base, CTF_EXT_KERNEL_DEFAULT, NULL));
  assert_contains(text, "26 STRUCT* device 40 link:6@0 owner:25@192 flags:1@256+2\n");
  assert_contains(text, "VAR driver 26 1\n");
}

TEST(what_the_file_has_cannot_be_changed_or_repeated) {
  ctf_dict_t* dict = open_btf(btf_kernel());
  assert_refused(dict, ctf_add_member(dict, K_NODE, "x", K_INT), ECTF_RDONLY);
  assert_refused(dict, ctf_add_enumerator(dict, K_WIDE, "X", 2), ECTF_RDONLY);
  assert_refused(dict, ctf_add_struct(dict, ROOT, "node"), ECTF_RDONLY);
  assert_refused(dict, ctf_add_variable(dict, "head", K_INT), ECTF_DUPLICATE);
  assert_refused(dict, ctf_add_func_sym(dict, "walk", K_PROTOTYPE), ECTF_DUPLICATE);
  assert_refused(dict, ctf_add_func_sym(dict, "other", K_WALK), ECTF_NOTFUNC);
}

/* The details are decoded before the additions, or else after them. */
TEST_EACH(a_rollback_gives_the_file_back, 2) {
  ctf_dict_t* dict = open_btf(btf_kernel());
  if (row == 0)
    assert_text(list_symbols(dict, true), "walk:a");
  const ctf_snapshot_id_t mark = ctf_snapshot(dict);
  add_several(dict);
  assert_ok(dict, ctf_rollback(dict, mark));
  assert_text(list_symbols(dict, true), "walk:a");
  assert_text(list_variables(dict), "head:7");
  assert_not_found(dict, "struct added");
  assert_same_bytes(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, NULL), btf_finish(btf_kernel()));
}

TEST(a_created_child_of_btf_becomes_split_btf) {
  ctf_dict_t* dict = new_child(open_btf(btf_kernel()));
  add_pointer(dict, add_struct(dict, "s", TYPES(K_NODE_T, K_VOID_POINTER)));
  assert_text(split_btf_text(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, NULL), btf_finish(btf_kernel())),
              "24 STRUCT s 32 a:19@0 b:16@192\n25 PTR 24\n");
}

TEST(the_dump_has_btfs_header) {
  raw_btf* btf = btf_with_int();
  btf_describe_kind(btf, 23, 0, 0);
  assert_text(list_dump(open_btf(btf), CTF_SECT_HEADER),
              "Magic number: 0xeb9f\n|Version: 1 (BTF)\n|Type section:\t0x10 bytes\n|"
              "Layout section:\t0x60 bytes\n|String section:\t0x5 bytes\n|");
  assert_text(list_dump(merged_from(DICTS(open_btf(btf))), CTF_SECT_HEADER),
              "Magic number: 0xeb9f\n|Version: 1 (BTF)\n|");
}

TEST(the_dump_has_symbols_and_types_but_no_annotations) {
  assert_contains(list_dump_of_kernel(CTF_SECT_FUNC), "walk -> 0xa: ");
  assert_contains(list_dump_of_kernel(CTF_SECT_OBJT), "head -> 0x7: ");
  assert_contains(list_dump_of_kernel(CTF_SECT_VAR), "head -> 0x7: ");
  assert_contains(list_dump_of_kernel(CTF_SECT_STR), "guarded");
  const char* types = list_dump_of_kernel(CTF_SECT_TYPE);
  assert_contains(types, "|0x6: (kind 6) struct node (size 0x18)");
  assert_contains(types, "|0x10: (kind 3) void *");
  ck_assert_ptr_null(strstr(types, "(kind 0)"));
}
