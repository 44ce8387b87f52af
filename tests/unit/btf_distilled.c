/* Modules that carry a distilled base, alone and on a real kernel. */
#include "btf_calls.h"

static ctf_dict_t* open_outlined(void) {
  return open_contents(btf_object(btf_outlined_module(), btf_outline()));
}

TEST(the_distilled_base_is_the_parent) {
  ctf_dict_t* dict = open_outlined();
  ck_assert_int_eq(ctf_ext_parent_is_outline(dict), 1);
  assert_text(describe_member(dict, CHILD_ID(M_DEVICE), "link"), "2@0");
  assert_size(dict, "struct node", 24);
  assert_text(list_members(dict, 2, 0), "");
  assert_id(ctf_ext_type_file_id(dict, CHILD_ID(1)), 3);
  assert_text(list_symbols(dict, true), "probe:80000004");
}

TEST(an_import_moves_it_onto_a_kernel_and_back) {
  ctf_dict_t* dict = open_outlined();
  ctf_dict_t* outline = ctf_parent_dict(dict);
  assert_text(describe_member(dict, CHILD_ID(M_DEVICE), "link"), "2@0");
  assert_ok(dict, ctf_import(dict, open_btf(btf_kernel())));
  ck_assert_int_eq(ctf_ext_parent_is_outline(dict), 0);
  assert_text(list_visit(dict, CHILD_ID(M_DEVICE)),
              "0/:80000001@0 1/link:6@0 2/next:7@0 2/data:5@64 2/bits:19@128 "
              "1/owner:80000002@192 1/flags:80000009@256");
  assert_name(dict, CHILD_ID(M_PROTOTYPE), "void (*) (struct device *)");
  assert_text(list_tags(dict, CHILD_ID(M_USER_POINTER)), "type:user@-1");
  assert_id(ctf_ext_type_file_id(dict, CHILD_ID(1)), KERNEL_RECORDS + 1);
  assert_id(ctf_ext_lookup_by_file_id(dict, K_NODE), K_NODE);

  assert_ok(dict, ctf_import(dict, NULL));
  assert_fails(dict, ctf_type_size(dict, CHILD_ID(1)), ECTF_NOPARENT);
  assert_ok(dict, ctf_import(dict, outline));
  ck_assert_int_eq(ctf_ext_parent_is_outline(dict), 1);
  assert_text(describe_member(dict, CHILD_ID(M_DEVICE), "link"), "2@0");
}

TEST(the_outline_outlives_its_module) {
  const char* path = scratch_file(btf_object(btf_outlined_module(), btf_outline()));
  ctf_archive_t* archive = ctf_open(path, NULL, NULL);
  ctf_dict_t* dict = ctf_dict_open(archive, NULL, NULL);
  ctf_dict_t* outline = keep_dict(ctf_parent_dict(dict));
  ctf_ref(outline);
  assert_fails(outline, ctf_import(outline, dict), EINVAL);
  ctf_close(archive);
  ctf_dict_close(dict);
  assert_size(outline, "struct node", 24);
}

/* Each letter adds a type called "t". s, u and e are a struct, a union and an enum of 4 bytes, and
   i and f an integer and a float. Capitals have 8 bytes. ? and ! declare a struct and an enum. */
static void add_lettered(raw_btf* btf, const char* letters, bool has_items) {
  const btf_item item = {"a", 0, 0};
  for (; *letters != '\0'; letters++) {
    const uint32_t size = *letters >= 'a' ? 4 : 8;
    // clang-format off
    switch (*letters) {
    case 's': case 'S': btf_struct(btf, "t", size, &item, has_items); break;
    case 'u': btf_union(btf, "t", size, &item, has_items); break;
    case 'e': btf_enum(btf, "t", size, &item, has_items); break;
    case 'E': has_items ? btf_enum64(btf, "t", &item, 1) : btf_enum(btf, "t", size, NO_ITEMS); break;
    case 'i': case 'I': btf_int(btf, "t", size); break;
    case 'f': btf_float(btf, "t", size); break;
    case '?': btf_forward(btf, "t"); break;
    default: btf_enum(btf, "t", 0, NO_ITEMS); break;
    }
    // clang-format on
  }
}

enum { POINTED_TO, HELD, HELD_IN_AN_ARRAY };

static const struct {
  const char *outline, *kernel;
  int use;
  ctf_id_t match;
  const char* reason;
} matches[] = {
    {"s", "us", HELD, 2, NULL},
    {"s", "?Ss", HELD, 3, NULL},
    {"s", "Ss", POINTED_TO, 2, NULL},
    {"s", "uS", POINTED_TO, 2, NULL},
    {"s", "u?", POINTED_TO, 2, NULL},
    {"?", "?s", POINTED_TO, 2, NULL},
    {"?", "sS?", POINTED_TO, 3, NULL},
    {"e", "Ee", HELD, 2, NULL},
    {"E", "eE", HELD, 2, NULL},
    {"e", "s!", POINTED_TO, 2, NULL},
    {"i", "fIii", HELD, 3, NULL},
    {"f", "if", HELD, 2, NULL},
    {"s", "u", POINTED_TO, 0, "has no struct t\n"},
    {"?", "u", POINTED_TO, 0, "has no struct t\n"},
    {"s", "?", HELD, 0, "has no struct t\n"},
    {"s", "S", HELD, 0, "has no struct t of the size that it needs"},
    {"s", "S", HELD_IN_AN_ARRAY, 0, "has no struct t of the size that it needs"},
    {"e", "E", POINTED_TO, 0, "has no enum t of the size that it needs"},
    {"i", "I", POINTED_TO, 0, "has no t of the size that it needs"},
    {"s", "ss", POINTED_TO, 0, "has more than one struct t"},
    {"e", "ee", HELD, 0, "has more than one enum t"},
    {"?", "sS", POINTED_TO, 0, "has more than one struct t"},
};

TEST_EACH(each_type_must_match_one_of_the_kernels, COUNT_OF(matches)) {
  raw_btf* outline = btf_new();
  add_lettered(outline, matches[row].outline, false);
  raw_btf* module = btf_new_split(outline);
  const uint32_t alias = btf_typedef(module, "alias", 1);
  const uint32_t uses[] = {btf_pointer(module, alias), alias, btf_array(module, alias, 1)};
  btf_struct(module, "holder", 8, ITEMS({"a", uses[matches[row].use], 0}));
  raw_btf* kernel = btf_new();
  add_lettered(kernel, matches[row].kernel, true);
  btf_int(kernel, "long", 8);

  ctf_dict_t* dict = open_contents(btf_object(module, outline));
  if (matches[row].reason == NULL) {
    assert_ok(dict, ctf_import(dict, open_btf(kernel)));
    assert_id(ctf_type_reference(dict, CHILD_ID(1)), matches[row].match);
  } else {
    assert_fails(dict, ctf_import(dict, open_btf(kernel)), EINVAL);
    assert_contains(list_diagnostics(dict), matches[row].reason);
    ck_assert_int_eq(ctf_ext_parent_is_outline(dict), 1);
    assert_id(ctf_type_reference(dict, CHILD_ID(1)), 1);
  }
}

TEST(an_enum_in_an_outline_is_complete) {
  raw_btf* outline = btf_new();
  btf_enum(outline, "e", 4, NO_ITEMS);
  assert_size(open_contents(btf_object(btf_new_split(outline), outline)), "enum e", 4);
}

TEST(an_outline_with_a_pointer_fits_no_kernel) {
  raw_btf* outline = btf_with_int();
  btf_pointer(outline, INT);
  ctf_dict_t* dict = open_contents(btf_object(btf_new_split(outline), outline));
  assert_fails(dict, ctf_import(dict, open_btf(btf_kernel())), ECTF_CORRUPT);
  assert_contains(list_diagnostics(dict),
                  "type 2 of the distilled base has a kind that none can have");
}

TEST_EACH(a_damaged_outline_fails_the_open, 3) {
  static const char* const reasons[] = {"section .BTF.base holds no parent", "record overruns",
                                        "another base"};
  raw_btf* outline = row == 0 ? btf_outlined_module() : btf_outline();
  if (row == 1)
    outline->types.size -= 4;
  else
    btf_name(outline, "x");
  int error = 0;
  ck_assert_ptr_null(
      ctf_open(scratch_file(btf_object(btf_outlined_module(), outline)), NULL, &error));
  assert_error(error, row == 2 ? EINVAL : ECTF_CORRUPT);
  assert_contains(list_diagnostics(NULL), reasons[row]);
}

TEST(it_is_written_against_the_parent_that_it_has) {
  ctf_dict_t* dict = open_outlined();
  assert_same_bytes(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, NULL), btf_finish(btf_outlined_module()));
  assert_contains(list_diagnostics(dict), "only with the distilled base");
  assert_ok(dict, ctf_import(dict, open_btf(btf_kernel())));
  assert_text(split_btf_text(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, NULL), btf_finish(btf_kernel())),
              "24 PTR 29\n"
              "25 STRUCT* device 40 link:6@0 owner:24@192 flags:1@256+2\n"
              "26 PTR 25\n"
              "27 PROTO 0 device:26\n"
              "28 ENUM state 4 IDLE=0\n"
              "29 TYPE_TAG user 1\n"
              "30 FUNC probe 27 1\n"
              "31 VAR driver 25 1\n");
  assert_text(list_diagnostics(dict), "");
}

TEST(links_and_merges_warn_that_the_outlines_structs_are_empty) {
  assert_contains(list_diagnostics(merged_from(DICTS(open_outlined()))), "distilled base");
  ctf_dict_t* output = new_dict();
  const char* path = scratch_file(btf_object(btf_outlined_module(), btf_outline()));
  assert_ok(output, ctf_link_add_ctf(output, NULL, path));
  assert_ok(output, ctf_link(output, 0));
  assert_contains(list_diagnostics(output), "distilled base");
  assert_size(link_member(output, NULL), "struct device", 40);
}
