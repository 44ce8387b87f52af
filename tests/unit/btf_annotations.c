/* The calls for functions, variables, data sections and tags. */
#include "btf_calls.h"

TEST(annotations_are_listed_by_kind) {
  ctf_dict_t* dict = open_btf(btf_kernel());
  assert_text(list_annotations(dict, 0), "4:user b:walk c:head d:.data e:kfunc f:guarded");
  assert_text(list_annotations(dict, CTF_EXT_K_FUNC_LINKAGE), "b:walk");
  assert_text(list_annotations(dict, CTF_EXT_K_VAR), "c:head");
  assert_text(list_annotations(dict, CTF_EXT_K_DATASEC), "d:.data");
  assert_text(list_annotations(dict, CTF_EXT_K_DECL_TAG), "e:kfunc f:guarded");
  assert_text(list_annotations(dict, CTF_EXT_K_TYPE_TAG), "4:user");
  assert_text(list_annotations(dict, BTF_STRUCT), "");
  assert_text(list_annotations(dict, 256 + CTF_EXT_K_VAR), "");
}

TEST(each_kind_describes_itself) {
  raw_btf* btf = btf_kernel();
  const ctf_id_t attribute = btf_decl_tag(flagged(btf), "cold", K_WALK, -1);
  const ctf_id_t on_void = btf_type_tag(flagged(btf), "noderef", 0);
  ctf_dict_t* dict = open_btf(btf);
  assert_text(describe_annotation(dict, K_WALK), "12 walk a -1 0");
  assert_text(describe_annotation(dict, K_HEAD), "14 head 7 -1 0");
  assert_text(describe_annotation(dict, K_DATA), "15 .data 0 -1 32");
  assert_text(describe_annotation(dict, K_KFUNC_TAG), "17 kfunc b -1 0");
  assert_text(describe_annotation(dict, K_GUARD_TAG), "17 guarded 6 1 0");
  assert_text(describe_annotation(dict, K_USER_TAG), "18 user 1 -1 0");
  assert_text(describe_annotation(dict, attribute), "17 cold b -1 0 attribute");
  assert_text(describe_annotation(dict, on_void), "18 noderef 1a -1 0 attribute");
  assert_fails(dict, ctf_ext_annotation_info(dict, K_NODE, NULL), ECTF_NOTYPEDAT);
  assert_fails(dict, ctf_ext_annotation_info(dict, NO_SUCH_ID, NULL), ECTF_BADID);
}

TEST(a_lookup_finds_the_first_of_a_kind_and_name) {
  raw_btf* btf = btf_kernel();
  const ctf_id_t variable = btf_variable(btf, "walk", K_INT, BTF_STATIC);
  btf_function(btf, "walk", K_PROTOTYPE, BTF_STATIC);
  ctf_dict_t* dict = open_btf(btf);
  assert_id(ctf_ext_lookup_by_kind(dict, CTF_EXT_K_FUNC_LINKAGE, "walk"), K_WALK);
  assert_id(ctf_ext_lookup_by_kind(dict, CTF_EXT_K_VAR, "walk"), variable);
  assert_id(ctf_ext_lookup_by_kind(dict, CTF_EXT_K_DATASEC, ".data"), K_DATA);
  assert_id(ctf_ext_lookup_by_kind(dict, CTF_EXT_K_TYPE_TAG, "user"), K_USER_TAG);
  assert_fails(dict, ctf_ext_lookup_by_kind(dict, CTF_EXT_K_DECL_TAG, "user"), ECTF_NOTYPE);
  assert_fails(dict, ctf_ext_lookup_by_kind(dict, BTF_STRUCT, "node"), ECTF_NOTYPE);
  assert_fails(dict, ctf_ext_lookup_by_kind(dict, 256 + CTF_EXT_K_VAR, "head"), ECTF_NOTYPE);
}

TEST_EACH(functions_and_variables_have_a_linkage, 3) {
  static const int linkages[] = {CTF_EXT_LINKAGE_STATIC, CTF_EXT_LINKAGE_GLOBAL,
                                 CTF_EXT_LINKAGE_EXTERN};
  raw_btf* btf = btf_kernel();
  const ctf_id_t function = btf_function(btf, "f", K_PROTOTYPE, row);
  const ctf_id_t variable = btf_variable(btf, "v", K_INT, row);
  ctf_dict_t* dict = open_btf(btf);
  ck_assert_int_eq(ctf_ext_type_linkage(dict, function), linkages[row]);
  ck_assert_int_eq(ctf_ext_type_linkage(dict, variable), linkages[row]);
  assert_fails(dict, ctf_ext_type_linkage(dict, K_PROTOTYPE), ECTF_NOTYPEDAT);
  assert_fails(dict, ctf_ext_type_linkage(dict, K_DATA), ECTF_NOTYPEDAT);
}

static const char* list_parameters(ctf_dict_t* dict, ctf_id_t id, uint32_t room) {
  const char* names[] = {"-", "-", "-", "-"};
  assert_ok(dict, ctf_ext_func_arg_names(dict, id, room, names));
  return scratch_format("%s,%s,%s,%s", names[0], names[1], names[2], names[3]);
}

TEST(parameters_have_names) {
  raw_btf* btf = btf_kernel();
  const ctf_id_t gapped = btf_prototype(btf, 0, ITEMS({"", K_INT, 0}, {"second", K_INT, 0}));
  const ctf_id_t alias = btf_typedef(btf, "t", K_PROTOTYPE);
  ctf_dict_t* dict = open_btf(btf);
  assert_text(list_parameters(dict, K_PROTOTYPE, 4), "from,count,-,-");
  assert_text(list_parameters(dict, K_WALK, 4), "from,count,-,-");
  assert_text(list_parameters(dict, alias, 1), "from,-,-,-");
  assert_text(list_parameters(dict, gapped, 4), ",second,-,-");
  assert_fails(dict, ctf_ext_func_arg_names(dict, K_INT, 0, NULL), ECTF_NOTFUNC);
  assert_fails(dict, ctf_ext_func_arg_names(dict, K_HEAD, 0, NULL), ECTF_NOTFUNC);
}

TEST(a_section_lists_its_entries_in_the_files_order) {
  raw_btf* btf = btf_kernel();
  const ctf_id_t section =
      btf_section(btf, ".ksyms", 0, ENTRIES({K_HEAD, UINT32_MAX, 7}, {K_WALK, 0, UINT32_MAX}));
  const ctf_id_t empty = btf_section(btf, ".bss", 0, NO_ITEMS);
  ctf_dict_t* dict = open_btf(btf);
  assert_text(list_entries(dict, section), "c@4294967295+7 b@0+4294967295");
  assert_text(list_entries(dict, empty), "");
  ctf_next_t* next = NULL;
  assert_fails(dict, ctf_ext_datasec_var_next(dict, K_HEAD, &next, NULL, NULL), ECTF_NOTYPEDAT);
  assert_fails(dict, ctf_ext_datasec_var_next(dict, K_NODE, &next, NULL, NULL), ECTF_NOTYPEDAT);
  ck_assert_ptr_null(next);
}

TEST(references_lead_past_type_tags_which_come_outermost_first) {
  raw_btf* btf = btf_with_int();
  const uint32_t inner = btf_type_tag(btf, "inner", INT);
  const uint32_t tagged = btf_type_tag(flagged(btf), "outer", inner);
  const ctf_id_t pointer = btf_pointer(btf, tagged);
  const ctf_id_t array = btf_array(btf, 2, 3);
  const ctf_id_t record = btf_struct(btf, "s", 8, ITEMS({"a", INT, 0}, {"b", 2, 32}));
  const ctf_id_t function = btf_prototype(btf, 2, ITEMS({"p", 2, 0}));
  const ctf_id_t variable = btf_variable(btf, "v", 2, BTF_GLOBAL);
  const ctf_id_t to_void = btf_pointer(btf, btf_type_tag(btf, "user", 0));
  ctf_dict_t* dict = open_btf(btf);
  assert_text(list_tags(dict, pointer), "type:*outer@-1 type:inner@-1");
  assert_text(list_tags(dict, array), "type:inner@-1");
  assert_text(list_tags(dict, record), "type:inner@1");
  assert_text(list_tags(dict, function), "type:inner@0 type:inner@-1");
  assert_text(list_tags(dict, variable), "type:inner@-1");
  assert_text(list_tags(dict, to_void), "type:user@-1");
  assert_text(list_tags(dict, INT), "");
  assert_id(ctf_type_reference(dict, pointer), INT);
  assert_name(dict, array, "int [3]");
  assert_text(list_members(dict, record, 0), "a:1@0 b:1@32");
  assert_name(dict, function, "int (*) (int)");
  assert_id(ctf_lookup_variable(dict, "v"), INT);
  assert_name(dict, to_void, "void *");
}

TEST(declaration_tags_belong_to_their_targets_wherever_they_lie) {
  raw_btf* btf = btf_with_int();
  btf_decl_tag(btf, "early", 3, 1);
  const uint32_t record = btf_struct(btf, "s", 8, ITEMS({"a", INT, 0}, {"b", INT, 32}));
  btf_decl_tag(flagged(btf), "packed", record, -1);
  btf_decl_tag(btf, "late", record, 1);
  btf_decl_tag(btf, "first", record, 0);
  const uint32_t prototype = btf_prototype(btf, 0, ITEMS({"p", INT, 0}));
  const uint32_t function = btf_function(btf, "f", prototype, BTF_GLOBAL);
  btf_decl_tag(btf, "arg", function, 0);
  ctf_dict_t* dict = open_btf(btf);
  assert_text(list_tags(dict, record), "decl:first@0 decl:early@1 decl:late@1 decl:*packed@-1");
  assert_text(list_tags(dict, function), "decl:arg@0");
  assert_text(list_tags(dict, prototype), "");
  assert_null(dict, ctf_ext_tag_next(dict, NO_SUCH_ID, &(ctf_next_t*){NULL}, NULL), ECTF_BADID);
}

static const struct {
  const char* text;
  bool is_attribute;
  const char* inside;
} spellings[] = {
    {"rcu", false, "btf_decl_tag(\"rcu\")"},
    {"", false, "btf_decl_tag(\"\")"},
    {"a\"b\\c\n\xff", false, "btf_decl_tag(\"a\\042b\\134c\\012\\377\")"},
    {"aligned(8)", true, "aligned(8)"},
    {"section(\"a;b)\")", true, "section(\"a;b)\")"},
    {"a)) b((", true, "btf_decl_tag(\"a)) b((\")"},
    {"a(", true, "btf_decl_tag(\"a(\")"},
    {"a;", true, "btf_decl_tag(\"a;\")"},
    {"a/*", true, "btf_decl_tag(\"a/\\052\")"},
    {"a(\")", true, "btf_decl_tag(\"a(\\042)\")"},
    {"a\n", true, "btf_decl_tag(\"a\\012\")"},
};

TEST_EACH(a_tags_text_stays_text, COUNT_OF(spellings)) {
  ctf_dict_t* dict = new_dict();
  const ctf_ext_tag_t tag = {CTF_EXT_K_DECL_TAG, -1, spellings[row].is_attribute};
  assert_text(scratch_string(ctf_ext_tag_attribute(dict, spellings[row].text, &tag)),
              scratch_format("__attribute__((%s))", spellings[row].inside));
}

#define DECL_TAG(text) "__attribute__((btf_decl_tag(\"" text "\")))"
#define TYPE_TAG(text) "__attribute__((btf_type_tag(\"" text "\")))"

TEST(a_type_tag_has_its_own_keyword) {
  const ctf_ext_tag_t tag = {CTF_EXT_K_TYPE_TAG, -1, 0};
  assert_text(scratch_string(ctf_ext_tag_attribute(new_dict(), "user", &tag)), TYPE_TAG("user"));
}

TEST(annotated_declarations_have_names_and_tags) {
  raw_btf* btf = btf_kernel();
  btf_decl_tag(btf, "arg", K_WALK, 1);
  const ctf_id_t twice = btf_pointer(btf, btf_type_tag(btf, "rcu", K_USER_TAG));
  const uint32_t untagged = btf_struct(btf, NULL, 4, ITEMS({"a", K_INT, 0}));
  btf_decl_tag(btf, "member", untagged, 0);
  btf_decl_tag(btf, "whole", untagged, -1);
  ctf_dict_t* dict = open_btf(btf);
  assert_declaration(dict, K_PROTOTYPE, "f", "int f(struct node *from, int count, ...)");
  assert_declaration(
      dict, K_WALK, "walk",
      DECL_TAG("kfunc") " int walk(struct node *from, int count " DECL_TAG("arg") ", ...)");
  assert_declaration(dict, K_HEAD, "head", "struct node *head");
  assert_declaration(dict, K_NODE, NULL, "struct node");
  assert_declaration(dict, twice, "p", "int " TYPE_TAG("user") " " TYPE_TAG("rcu") " *p");
  assert_declaration(dict, untagged, "x",
                     "struct { int a " DECL_TAG("member") "; } " DECL_TAG("whole") " x");
  assert_text(scratch_string(ctf_ext_type_declaration(dict, twice, "p")), "int *p");
  assert_text(scratch_string(ctf_ext_type_declaration(dict, K_PROTOTYPE, "f")),
              "int f(struct node *, int, ...)");
  assert_null(dict, ctf_ext_annotated_declaration(dict, K_DATA, "x"), ECTF_NONREPRESENTABLE);
}

TEST(only_records_have_ids_in_the_file) {
  ctf_dict_t* dict = open_btf(btf_kernel());
  for (ctf_id_t id = 1; id <= KERNEL_RECORDS; id++) {
    assert_id(ctf_ext_type_file_id(dict, id), id);
    assert_id(ctf_ext_lookup_by_file_id(dict, id), id);
  }
  assert_id(ctf_ext_type_file_id(dict, K_VOID), 0);
  assert_id(ctf_ext_type_file_id(dict, K_BITS), 0);
  assert_id(ctf_ext_type_file_id(dict, add_pointer(dict, K_INT)), 0);
  assert_fails(dict, ctf_ext_type_file_id(dict, NO_SUCH_ID), ECTF_BADID);
  assert_fails(dict, ctf_ext_lookup_by_file_id(dict, 0), ECTF_BADID);
  assert_fails(dict, ctf_ext_lookup_by_file_id(dict, K_VOID), ECTF_BADID);
}

TEST(ctf_has_no_annotations_tags_or_parameter_names) {
  raw_dict* parent = new_unit("a.c");
  const ctf_id_t function = raw_function(parent, INT, ARGUMENTS(INT));
  raw_function_symbol(parent, "f", function);
  parent->flags |= CTF_F_NEWFUNCINFO;
  raw_dict* child = raw_new_child();
  raw_pointer(child, INT);
  ctf_dict_t* dict = open_child(child, parent);
  assert_text(list_annotations(dict, 0), "");
  assert_text(list_tags(dict, CHILD_ID(1)), "");
  assert_text(list_parameters(dict, function, 4), ",-,-,-");
  assert_declaration(dict, function, "f", "int f(int)");
  assert_fails(dict, ctf_ext_lookup_by_kind(dict, CTF_EXT_K_FUNC_LINKAGE, "f"), ECTF_NOTYPE);
  assert_fails(dict, ctf_ext_type_linkage(dict, function), ECTF_NOTYPEDAT);
  assert_id(ctf_ext_type_file_id(dict, CHILD_ID(1)), CHILD_ID(1));
  assert_id(ctf_ext_lookup_by_file_id(dict, CHILD_ID(1)), CHILD_ID(1));
  assert_id(ctf_ext_lookup_by_file_id(dict, INT), INT);
  ck_assert_int_eq(ctf_ext_parent_is_outline(dict), 0);
}

TEST(an_iterator_serves_one_function_and_one_dict) {
  ctf_dict_t* dict = open_btf(btf_kernel());
  ctf_dict_t* other = open_btf(btf_kernel());
  ctf_next_t* next = NULL;
  assert_id(ctf_ext_type_kind_next(dict, &next, 0), K_USER_TAG);
  assert_null(dict, ctf_ext_tag_next(dict, K_NODE, &next, NULL), ECTF_NEXT_WRONGFUN);
  assert_null(dict, ctf_ext_enum_next(dict, K_SIGN, &next, NULL), ECTF_NEXT_WRONGFUN);
  assert_fails(dict, ctf_ext_datasec_var_next(dict, K_DATA, &next, NULL, NULL), ECTF_NEXT_WRONGFUN);
  assert_fails(other, ctf_ext_type_kind_next(other, &next, 0), ECTF_NEXT_WRONGFP);
  ctf_next_t* copy = ctf_next_copy(next);
  assert_id(ctf_ext_type_kind_next(dict, &next, 0), K_WALK);
  assert_id(ctf_ext_type_kind_next(dict, &copy, 0), K_WALK);
  ctf_next_destroy(next);
  ctf_next_destroy(copy);
}
