/* Split BTF, before and after it has its base. */
#include "btf_calls.h"

static ctf_dict_t* open_lone_module(void) { return open_btf(btf_module(btf_kernel())); }

static void assert_is_module(ctf_dict_t* dict) {
  assert_found(dict, "struct device", CHILD_ID(M_DEVICE));
  assert_text(list_members(dict, CHILD_ID(M_DEVICE), 0),
              "link:6@0 owner:80000002@192 flags:80000008@256");
  assert_name(dict, CHILD_ID(M_PROTOTYPE), "void (*) (struct device *)");
  assert_text(list_tags(dict, CHILD_ID(M_USER_POINTER)), "type:user@-1");
  assert_text(list_symbols(dict, true), "probe:80000004");
  assert_size(dict, "struct node", 24);
}

TEST_EACH(a_module_is_a_child_of_its_base, BTF_FORMAT_COUNT) {
  const raw_btf* kernel = btf_kernel_as(btf_format_at(row));
  ctf_dict_t* dict = open_split(btf_module(kernel), open_btf(kernel));
  assert_is_module(dict);
  assert_text(list_types(dict, true), "80000001 80000002 80000003 80000004 80000007 {80000008}");
  assert_text(list_annotations(dict, 0), "80000005:probe 80000006:driver");
  assert_id(ctf_type_reference(dict, CHILD_ID(M_USER_POINTER)), K_INT);
  assert_id(ctf_lookup_variable(dict, "head"), K_NODE_POINTER);
  assert_found(dict, "walk", K_PROTOTYPE);
  assert_id(ctf_ext_lookup_by_kind(dict, CTF_EXT_K_FUNC_LINKAGE, "walk"), K_WALK);
  assert_id(ctf_ext_lookup_by_kind(dict, CTF_EXT_K_FUNC_LINKAGE, "probe"), CHILD_ID(M_PROBE));
  assert_text(describe_annotation(dict, K_HEAD), "14 head 7 -1 0");
  ck_assert_int_eq(ctf_ext_parent_is_outline(dict), 0);
}

TEST(its_ids_in_the_file_go_on_from_the_bases) {
  ctf_dict_t* dict = open_split(btf_module(btf_kernel()), open_btf(btf_kernel()));
  assert_id(ctf_ext_type_file_id(dict, CHILD_ID(1)), KERNEL_RECORDS + 1);
  assert_id(ctf_ext_type_file_id(dict, K_NODE), K_NODE);
  assert_id(ctf_ext_type_file_id(dict, CHILD_ID(MODULE_RECORDS + 1)), 0);
  assert_id(ctf_ext_lookup_by_file_id(dict, KERNEL_RECORDS), KERNEL_RECORDS);
  assert_id(ctf_ext_lookup_by_file_id(dict, KERNEL_RECORDS + 1), CHILD_ID(1));
  assert_fails(dict, ctf_ext_lookup_by_file_id(dict, KERNEL_RECORDS + MODULE_RECORDS + 1),
               ECTF_BADID);
}

TEST(it_may_have_no_strings_of_its_own) {
  const raw_btf* kernel = btf_kernel();
  raw_btf* module = btf_new_split(kernel);
  btf_force_name(module, "int", 1);
  btf_struct(module, "int", 4, ITEMS({"int", K_INT, 0}));
  ctf_dict_t* dict = open_split(module, open_btf(kernel));
  assert_found(dict, "struct int", CHILD_ID(1));
  assert_text(list_members(dict, CHILD_ID(1), 0), "int:1@0");
}

TEST(the_bases_layout_section_serves_the_module) {
  raw_btf* kernel = btf_kernel();
  btf_describe_kind(kernel, 30, 4, 0);
  raw_btf* module = btf_new_split(kernel);
  btf_record(module, 30, "novel", 0, 0);
  btf_word(module, 999);
  btf_typedef(module, "t", K_INT);
  assert_found(open_split(module, open_btf(kernel)), "t", CHILD_ID(2));
}

TEST(tags_may_cross_from_the_module_to_the_base) {
  raw_btf* kernel = btf_kernel();
  const uint32_t on_void = btf_type_tag(kernel, "percpu", 0);
  raw_btf* module = btf_new_split(kernel);
  btf_pointer(module, btf_type_tag(module, "rcu", on_void));
  btf_decl_tag(module, "late", K_WALK, 0);
  ctf_dict_t* dict = open_split(module, open_btf(kernel));
  assert_name(dict, CHILD_ID(2), "void *");
  assert_text(list_tags(dict, CHILD_ID(2)), "type:rcu@-1 type:percpu@-1");
  assert_text(describe_annotation(dict, CHILD_ID(3)), "17 late b 0 0");
}

TEST(a_raw_module_takes_the_bases_data_model) {
  raw_btf* kernel = btf_new();
  btf_int(kernel, "long", 4);
  raw_btf* module = btf_new_split(kernel);
  btf_pointer(module, 1);
  ctf_dict_t* dict = open_split(module, open_btf(kernel));
  ck_assert_int_eq(ctf_type_size(dict, CHILD_ID(1)), 4);
  ck_assert_int_eq(ctf_ext_model_is_known(dict), 1);
  ctf_dict_t* of_64_bits = open_contents(btf_object(module, NULL));
  assert_fails(of_64_bits, ctf_import(of_64_bits, ctf_parent_dict(dict)), ECTF_DMODEL);
}

/* ---- Without a base ---- */

TEST(a_lone_module_knows_what_it_is) {
  ctf_dict_t* dict = open_lone_module();
  assert_text(ctf_parent_name(dict), "vmlinux");
  ck_assert_ptr_null(ctf_parent_dict(dict));
  ck_assert_int_eq(ctf_ext_dialect(dict), CTF_EXT_DIALECT_BTF);
  assert_contains(list_dump(dict, CTF_SECT_HEADER), "split BTF");
}

static int on_type(ctf_id_t type, void* unused) {
  (void)unused;
  ck_abort_msg("there is a type %lx", type);
}

static int on_any_type(ctf_id_t type, int is_root, void* unused) {
  (void)is_root;
  return on_type(type, unused);
}

static int on_variable(const char* name, ctf_id_t type, void* unused) {
  (void)name;
  return on_type(type, unused);
}

#define assert_lacks_base(function, ...)                                                           \
  assert_fails(dict, function(dict, __VA_ARGS__), ECTF_NOPARENT)
#define assert_null_for_base(function, ...)                                                        \
  assert_null(dict, function(dict, __VA_ARGS__), ECTF_NOPARENT)

TEST_EACH(no_type_can_be_asked_about, 2) {
  ctf_dict_t* dict = open_lone_module();
  const ctf_id_t id = row == 0 ? CHILD_ID(1) : K_INT;
  ctf_next_t* next = NULL;
  assert_lacks_base(ctf_type_kind, id);
  assert_lacks_base(ctf_type_size, id);
  assert_lacks_base(ctf_type_align, id);
  assert_lacks_base(ctf_type_resolve, id);
  assert_lacks_base(ctf_type_pointer, id);
  assert_lacks_base(ctf_member_count, id);
  assert_lacks_base(ctf_member_next, id, &next, NULL, NULL, 0);
  assert_lacks_base(ctf_func_type_info, id, NULL);
  assert_null_for_base(ctf_type_aname, id);
  assert_null_for_base(ctf_type_name_raw, id);
  assert_null_for_base(ctf_enum_next, id, &next, NULL);
  assert_lacks_base(ctf_ext_type_file_id, id);
  assert_lacks_base(ctf_ext_annotation_info, id, NULL);
  assert_null_for_base(ctf_ext_tag_next, id, &next, NULL);
  assert_null_for_base(ctf_ext_annotated_declaration, id, "x");
}

TEST(no_search_is_merely_fruitless) {
  raw_symtab* table = raw_symtab_new();
  raw_symbol(table, "probe", STT_FUNC);
  ctf_dict_t* dict = open_bytes(btf_finish(btf_module(btf_kernel())), table);
  assert_lacks_base(ctf_lookup_by_name, "struct device");
  assert_lacks_base(ctf_lookup_by_name, "int (*)[3]");
  assert_lacks_base(ctf_lookup_variable, "driver");
  assert_lacks_base(ctf_lookup_by_symbol_name, "probe");
  assert_lacks_base(ctf_lookup_by_symbol, 1);
  assert_lacks_base(ctf_func_info, 1, NULL);
  assert_lacks_base(ctf_lookup_enumerator, "IDLE", NULL);
  assert_lacks_base(ctf_ext_lookup_by_kind, CTF_EXT_K_VAR, "driver");
  assert_lacks_base(ctf_ext_lookup_by_file_id, KERNEL_RECORDS + 1);
}

TEST(no_list_is_merely_empty) {
  ctf_dict_t* dict = open_lone_module();
  ctf_next_t* next = NULL;
  assert_lacks_base(ctf_type_next, &next, NULL, 1);
  assert_lacks_base(ctf_variable_next, &next, NULL);
  assert_lacks_base(ctf_symbol_next, &next, NULL, 0);
  assert_lacks_base(ctf_symbol_next, &next, NULL, 1);
  assert_lacks_base(ctf_lookup_enumerator_next, "IDLE", &next, NULL);
  assert_lacks_base(ctf_ext_type_kind_next, &next, 0);
  assert_lacks_base(ctf_type_iter, on_type, NULL);
  assert_lacks_base(ctf_type_iter_all, on_any_type, NULL);
  assert_lacks_base(ctf_variable_iter, on_variable, NULL);
  for (int section = CTF_SECT_OBJT; section <= CTF_SECT_STR; section++)
    assert_null_for_base(ctf_dump, &(ctf_dump_state_t*){NULL}, section, NULL, NULL);
}

TEST(no_search_of_its_archive_is_merely_fruitless) {
  ctf_archive_t* archive = open_archive(btf_finish(btf_module(btf_kernel())), NULL);
  ctf_next_t* next = NULL;
  int errors[3] = {0};
  ck_assert_ptr_null(ctf_arc_lookup_symbol_name(archive, "probe", NULL, &errors[0]));
  assert_id(ctf_ext_arc_lookup_next(archive, "device", &next, NULL, &errors[1]), CTF_ERR);
  ctf_next_destroy(next);
  next = NULL;
  assert_id(ctf_arc_lookup_enumerator_next(archive, "IDLE", &next, NULL, NULL, &errors[2]),
            CTF_ERR);
  ctf_next_destroy(next);
  for (size_t i = 0; i < COUNT_OF(errors); i++)
    assert_error(errors[i], ECTF_NOPARENT);
}

TEST(it_cannot_be_changed_or_written) {
  ctf_dict_t* dict = open_lone_module();
  assert_lacks_base(ctf_add_integer, ROOT, "int", BITS(32));
  assert_lacks_base(ctf_add_struct, ROOT, "s");
  assert_lacks_base(ctf_add_variable, "v", K_INT);
  assert_lacks_base(ctf_add_type, open_btf(btf_kernel()), K_NODE);
  assert_null_for_base(ctf_write_mem, NULL, 0);
  for (int format = 0; ctf_ext_format_info(format) != NULL; format++)
    assert_null_for_base(
        ctf_ext_write,
        &(ctf_ext_write_options_t){.size = sizeof(ctf_ext_write_options_t), .format = format},
        NULL);
}

TEST(it_cannot_be_an_input_or_a_parent) {
  ctf_dict_t* dict = open_lone_module();
  int error = 0;
  ck_assert_ptr_null(ctf_ext_merge(&dict, 1, &error));
  assert_error(error, ECTF_NOPARENT);
  ctf_dict_t* output = new_dict();
  assert_fails(output, ctf_add_type(output, dict, CHILD_ID(1)), ECTF_NOPARENT);
  assert_fails(output, ctf_import(output, dict), ECTF_NOPARENT);
  add_input(output, btf_finish(btf_module(btf_kernel())), "module");
  assert_fails(output, ctf_link(output, 0), ECTF_NOPARENT);
}

/* ---- Wrong bases ---- */

static void assert_base_is_refused(ctf_dict_t* dict, ctf_dict_t* base, const char* reason) {
  const ctf_dict_t* before = ctf_parent_dict(dict);
  assert_fails(dict, ctf_import(dict, base), EINVAL);
  assert_contains(list_diagnostics(dict), reason);
  ck_assert_ptr_eq(ctf_parent_dict(dict), before);
}

enum { WRONG_BASE_COUNT = 7 };

static ctf_dict_t* wrong_base(int which, const char** reason) {
  raw_btf* kernel = btf_kernel();
  *reason = "must be BTF that was opened from a file, and is no child";
  switch (which) {
  case 0:
    *reason = "has a name that starts in the middle of a string";
    btf_name(kernel, "x");
    return open_btf(kernel);
  case 1:
    *reason = "has a name outside the strings";
    return open_btf(btf_outline());
  case 2:
    *reason = "refers to a record of the wrong kind";
    btf_pointer(kernel, K_INT);
    return open_btf(kernel);
  case 3:
    *reason = "another byte order";
    return open_btf(btf_kernel_as(btf_format_at(!HOST_IS_BIG_ENDIAN)));
  case 4:
    return open_raw(new_unit("a.c"));
  case 5:
    return merged_from(DICTS(open_btf(kernel)));
  default:
    *reason = "is itself a child";
    return open_split(btf_module(kernel), open_btf(kernel));
  }
}

TEST_EACH(a_wrong_base_is_refused_and_changes_nothing, WRONG_BASE_COUNT) {
  const char* reason = NULL;
  ctf_dict_t* wrong = wrong_base(row, &reason);
  ctf_dict_t* dict = open_lone_module();
  assert_base_is_refused(dict, wrong, reason);
  assert_lacks_base(ctf_lookup_by_name, "struct device");
  assert_ok(dict, ctf_import(dict, open_btf(btf_kernel())));
  assert_base_is_refused(dict, wrong, reason);
  assert_is_module(dict);
}

TEST_EACH(each_reference_must_suit_its_record, 6) {
  const raw_btf* kernel = btf_kernel();
  raw_btf* module = btf_new_split(kernel);
  // clang-format off
  switch (row) {
  case 0: btf_pointer(module, KERNEL_RECORDS + 2); break;
  case 1: btf_pointer(module, K_WALK); break;
  case 2: btf_struct(module, "s", 4, ITEMS({"a", K_DATA, 0})); break;
  case 3: btf_function(module, "f", K_INT, BTF_GLOBAL); break;
  case 4: btf_section(module, ".bss", 4, ENTRIES({K_INT, 0, 4})); break;
  default: btf_decl_tag(module, "tag", K_KFUNC_TAG, -1); break;
  }
  // clang-format on
  assert_base_is_refused(open_btf(module), open_btf(kernel),
                         row == 0 ? "type 24 refers to a type that neither has"
                                  : "type 24 refers to a record of the wrong kind");
}

TEST(damage_in_a_module_shows_at_the_import) {
  const raw_btf* kernel = btf_kernel();
  raw_btf* module = btf_module(kernel);
  module->types.size -= 4;
  ctf_dict_t* dict = open_btf(module);
  assert_fails(dict, ctf_import(dict, open_btf(kernel)), ECTF_CORRUPT);
  assert_contains(list_diagnostics(dict), "record overruns");
  assert_lacks_base(ctf_type_kind, CHILD_ID(1));
}

/* ---- Changing the base ---- */

TEST(it_can_be_detached_and_given_a_base_again) {
  ctf_dict_t* base = open_btf(btf_kernel());
  ctf_dict_t* dict = open_split(btf_module(btf_kernel()), base);
  assert_is_module(dict);
  const char* name = ctf_type_name_raw(dict, CHILD_ID(M_DEVICE));
  assert_ok(dict, ctf_import(dict, base));
  assert_is_module(dict);
  assert_ok(dict, ctf_import(dict, NULL));
  assert_lacks_base(ctf_lookup_by_name, "struct device");
  assert_lacks_base(ctf_lookup_by_symbol_name, "probe");
  assert_lacks_base(ctf_ext_lookup_by_kind, CTF_EXT_K_VAR, "driver");
  assert_ok(dict, ctf_import(dict, open_btf(btf_kernel())));
  assert_is_module(dict);
  assert_text(name, "device");
}

static raw_btf* base_named(const char* name) {
  raw_btf* btf = btf_new();
  btf_int(btf, name, 4);
  return btf;
}

TEST(no_answer_of_an_earlier_base_is_kept) {
  raw_btf* module = btf_new_split(base_named("one"));
  btf_force_name(module, "first", 1);
  btf_variable(module, "first", btf_struct(module, "first", 4, ITEMS({"first", 1, 0})), BTF_GLOBAL);
  ctf_dict_t* dict = open_btf(module);
  for (int turn = 0; turn < 2; turn++) {
    const char* name = turn == 0 ? "one" : "two";
    assert_ok(dict, ctf_import(dict, open_btf(base_named(name))));
    for (int i = 0; i < 10; i++)
      assert_found(dict, scratch_format("struct %s", name), CHILD_ID(1));
    assert_text(describe_member(dict, CHILD_ID(1), name), "1@0");
    assert_id(ctf_lookup_variable(dict, name), CHILD_ID(1));
    assert_id(ctf_ext_lookup_by_kind(dict, CTF_EXT_K_VAR, name), CHILD_ID(2));
  }
  assert_not_found(dict, "struct one");
}

TEST(iterators_outlive_a_change_of_base) {
  ctf_dict_t* dict = open_split(btf_module(btf_kernel()), open_btf(btf_kernel()));
  ctf_next_t* next[4] = {NULL};
  ck_assert_int_eq(ctf_member_next(dict, CHILD_ID(M_DEVICE), &next[0], NULL, NULL, 0), 0);
  assert_text(ctf_enum_next(dict, CHILD_ID(M_STATE), &next[1], NULL), "IDLE");
  assert_id(ctf_symbol_next(dict, &next[2], NULL, 1), CHILD_ID(M_PROTOTYPE));
  assert_text(ctf_ext_tag_next(dict, CHILD_ID(M_USER_POINTER), &next[3], NULL), "user");
  assert_ok(dict, ctf_import(dict, NULL));
  assert_lacks_base(ctf_member_next, CHILD_ID(M_DEVICE), &next[0], NULL, NULL, 0);
  assert_null_for_base(ctf_enum_next, CHILD_ID(M_STATE), &next[1], NULL);
  assert_lacks_base(ctf_symbol_next, &next[2], NULL, 1);
  assert_null_for_base(ctf_ext_tag_next, CHILD_ID(M_USER_POINTER), &next[3], NULL);
  for (size_t i = 0; i < COUNT_OF(next); i++)
    ctf_next_destroy(next[i]);
}

TEST_EACH(additions_tie_it_to_its_base_until_they_are_undone, 2) {
  ctf_dict_t* dict = open_split(btf_module(btf_kernel()), open_btf(btf_kernel()));
  const ctf_snapshot_id_t mark = ctf_snapshot(dict);
  if (row == 0)
    add_typedef(dict, "t", K_NODE);
  else
    assert_ok(dict, ctf_add_variable(dict, "v", K_NODE));
  assert_base_is_refused(dict, open_btf(btf_kernel()), "has been added to");
  assert_base_is_refused(dict, NULL, "has been added to");
  assert_ok(dict, ctf_rollback(dict, mark));
  assert_ok(dict, ctf_import(dict, open_btf(btf_kernel())));
  add_typedef(dict, "t", K_NODE);
  assert_ok(dict, ctf_discard(dict));
  assert_not_found(dict, "t");
  assert_is_module(dict);
}

TEST(a_snapshot_from_before_the_import_removes_no_type_of_the_file) {
  ctf_dict_t* dict = open_lone_module();
  const ctf_snapshot_id_t mark = ctf_snapshot(dict);
  assert_ok(dict, ctf_import(dict, open_btf(btf_kernel())));
  assert_fails(dict, ctf_rollback(dict, mark), ECTF_RDONLY);
  assert_ok(dict, ctf_discard(dict));
  assert_is_module(dict);
}

TEST(the_base_may_be_closed_first) {
  ctf_archive_t* archive = ctf_open(scratch_file(btf_finish(btf_kernel())), NULL, NULL);
  ctf_dict_t* base = ctf_dict_open(archive, NULL, NULL);
  ctf_dict_t* dict = open_split(btf_module(btf_kernel()), base);
  ctf_close(archive);
  ctf_dict_close(base);
  assert_is_module(dict);
}
