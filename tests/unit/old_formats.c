/* Files from libdtrace-ctf, against that library's own dump of them. */
#include "building.h"

static ctf_archive_t* open_sample(const char* name) {
  return keep_archive(ctf_open(scratch_format("%s/old-gnu/%s", DATA_DIR, name), NULL, NULL));
}

static ctf_dict_t* open_dict(const char* name) { return open_member(open_sample(name), NULL); }

static void check_first_types(ctf_dict_t* dict) {
  static const char* const names[] = {"int",         "char",        "unsigned long", "double",
                                      "int",         "word_t",      "const char",    "const char *",
                                      "enum colour", "struct node", "struct node *", "union value"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    assert_name(dict, i + 1, names[i]);
  assert_id(ctf_lookup_by_name(dict, "int"), 1);
  assert_text(describe_encoding(dict, 2), "3/0/8");
  assert_text(describe_encoding(dict, 5), "1/0/3");
  ck_assert_int_eq(ctf_type_size(dict, 10), 29);
  assert_text(list_members(dict, 10, 0), "next:b@0 name:8@64 key:6@128 colour:9@192 bits:5@224");
  assert_text(list_members(dict, 12, 0), "i:1@0 d:4@0");
}

static void check_parent(ctf_dict_t* dict, bool has_function) {
  ctf_id_t large = has_function ? 0x13 : 0x11;
  ctf_id_t medium = large - 2;
  check_first_types(dict);
  assert_text(list_types(dict, true), has_function ? "1 2 3 4 {5} 6 7 8 9 a b c d e f 10 11 12 13"
                                                   : "1 2 3 4 {5} 6 7 8 9 a b c d e f 10 11");
  assert_id(ctf_lookup_by_name(dict, "union opaque"), large - 4);
  assert_id(ctf_lookup_by_name(dict, "struct large"), large);
  ck_assert_int_eq(ctf_type_size(dict, medium), 9004);
  assert_text(describe_member(dict, medium, "last"), "1@72000");
  ck_assert_int_eq(ctf_type_size(dict, large), 70004);
  assert_text(describe_member(dict, large, "last"), "1@560000");
  assert_name(dict, large - 1, "char [70000]");
  assert_text(list_variables(dict), "count:1 root:a");
  if (has_function) {
    assert_name(dict, 0xd, "int (*) (struct node *, const char *, ...)");
    assert_id(ctf_type_reference(dict, 0xe), 0xd);
  }
}

static void check_child(ctf_dict_t* dict, ctf_id_t plugin) {
  assert_text(ctf_parent_name(dict), "shared_ctf");
  assert_id(ctf_lookup_by_name(dict, "struct plugin"), plugin);
  assert_id(ctf_lookup_by_name(dict, "struct plugin *"), plugin + 1);
  assert_id(ctf_type_resolve(dict, ctf_lookup_by_name(dict, "plugin_t")), plugin);
  ck_assert_int_eq(ctf_type_size(dict, plugin), 40);
  assert_text(list_members(dict, plugin, 0), scratch_format("link:a@0 peer:%lx@256", plugin + 1));
  assert_id(ctf_lookup_variable(dict, "first_plugin"), plugin);
  assert_id(ctf_lookup_variable(dict, "root"), 10);
  check_first_types(dict);
}

static const struct {
  const char* name;
  bool has_function;
  const char* version;
} parents[] = {
    {"byte1-parent.ctf", false,
     "Version: 2 (CTF_VERSION_1_UPGRADED_3 (latest format, version 1 type boundaries))"},
    {"byte1-functype.ctf", true, "Version: 2 (CTF_VERSION_1_UPGRADED_3"},
    {"byte2-parent.ctf", false, "Version: 2 (CTF_VERSION_1_UPGRADED_3"},
    {"byte3-parent.ctf", true, "Version: 3 (CTF_VERSION_2)"},
    {"byte3-parent-z.ctf", true, "Version: 3 (CTF_VERSION_2)"},
};

TEST_EACH(parents_hold_what_their_producer_dumped, COUNT_OF(parents)) {
  ctf_dict_t* dict = open_dict(parents[row].name);
  check_parent(dict, parents[row].has_function);
  assert_contains(list_dump(dict, CTF_SECT_HEADER), parents[row].version);
}

TEST_EACH(children_hold_what_their_producer_dumped, 3) {
  ctf_dict_t* parent = open_dict(scratch_format("byte%d-parent.ctf", row + 1));
  ctf_dict_t* child = open_dict(scratch_format("byte%d-child.ctf", row + 1));
  ck_assert_int_eq(ctf_import(child, parent), 0);
  check_child(child, row < 2 ? 0x8001 : 0x80000001);
}

TEST(an_old_archive_imports_its_named_parent) {
  ctf_archive_t* archive = open_sample("byte3.ctfa");
  assert_text(list_archive(archive, false), "plugin shared_ctf");
  check_parent(open_member(archive, "shared_ctf"), true);
  check_child(open_member(archive, "plugin"), 0x80000001);
}

TEST(a_version_1_header_is_dumped_with_converted_sizes) {
  assert_text(list_dump(open_dict("byte1-parent.ctf"), CTF_SECT_HEADER),
              list_dump(open_dict("byte2-parent.ctf"), CTF_SECT_HEADER));
}

TEST_EACH(a_childs_id_beyond_16_bits_stays_bad_when_written, 3) {
  static const uint64_t targets[] = {0x80007fff, 0x80008001, UINT64_C(1) << 32};
  raw_dict* raw = raw_new_as((raw_format){.version = CTF_VERSION_1_UPGRADED_3});
  raw_set_parent(raw, "parent");
  raw_record(raw, CTF_K_POINTER, NULL, 0, targets[row]);
  raw_int(raw, "int", 4);
  ctf_dict_t* dict = reopened(open_raw(raw));
  assert_found(dict, "int", 0x80000002);
  assert_fails(dict, ctf_type_kind(dict, ctf_type_reference(dict, 0x80000001)), ECTF_BADID);
}

TEST(a_parent_that_outgrows_its_childs_ids_spells_no_type) {
  raw_dict* parent = raw_new();
  while (raw_int(parent, "int", 4) < 0x7fff)
    continue;
  raw_dict* child = raw_new_as((raw_format){.version = CTF_VERSION_1_UPGRADED_3});
  raw_set_parent(child, "parent");
  ctf_id_t shared_id = raw_pointer(child, INT16_MAX + 2);
  ctf_dict_t* dict = open_child(child, parent);
  add_int(ctf_parent_dict(dict), "short", 16);
  assert_id(add_int(ctf_parent_dict(dict), "char", 8), shared_id);
  assert_not_found(dict, "char (*)");
  assert_not_found(dict, "char");
}
