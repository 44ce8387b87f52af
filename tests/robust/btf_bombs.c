/* BTF that asks for enormous amounts of memory, stack or work. */
#include "btf_calls.h"
#include "confined.h"

enum { USES = 50000 };

static btf_item* repeated(btf_item item) {
  btf_item* items = scratch_alloc(USES * sizeof *items);
  for (int i = 0; i < USES; i++)
    items[i] = item;
  return items;
}

CONFINED_TEST(a_record_that_claims_millions_of_items, 4) {
  static const unsigned kinds[] = {BTF_STRUCT, BTF_ENUM64, BTF_PROTO, BTF_DATASEC};
  raw_btf* btf = btf_with_int();
  btf_record(btf, kinds[row], NULL, 0xffffff, row == 0 ? 1 << 30 : 1);
  assert_error(open_error(btf_finish(btf), NULL), ECTF_CORRUPT);
}

enum { NAME_USE_COUNT = 8 };

static void use_often(raw_btf* btf, int way, const char* name) {
  if (way == 0)
    btf_struct(btf, NULL, 4, repeated((btf_item){name, INT, 0}), USES);
  else if (way == 1)
    btf_enum64(btf, NULL, repeated((btf_item){name, 0, INT64_MAX}), USES);
  else if (way == 2)
    btf_prototype(btf, 0, repeated((btf_item){name, INT, 0}), USES);
  else if (way == 3)
    btf_struct(btf, NULL, 4, repeated((btf_item){NULL, btf_type_tag(btf, name, INT), 0}), USES);
  const uint32_t prototype = btf_prototype(btf, 0, NO_ITEMS);
  for (int i = 0; i < USES; i++)
    if (way == 4)
      btf_function(btf, name, prototype, BTF_GLOBAL);
    else if (way == 5)
      btf_variable(btf, name, INT, BTF_GLOBAL);
    else if (way == 6)
      btf_decl_tag(btf, name, INT, -1);
    else if (way == 7)
      btf_int(btf, name, 4);
}

/* Hashing each use would read 200 GB. The name is a base's, a module's, or a base's in a module. */
CONFINED_TEST(one_long_name_used_often, 3 * NAME_USE_COUNT) {
  const int place = row / NAME_USE_COUNT;
  const char* name = scratch_format("%0*d", 4 << 20, 0);
  raw_btf* base = btf_with_int();
  const uint32_t in_base = place != 1 ? btf_name(base, name) : 0;
  raw_btf* btf = place == 0 ? base : btf_new_split(base);
  btf_force_name(btf, "long", place == 1 ? btf_name(btf, name) : in_base);
  use_often(btf, row % NAME_USE_COUNT, "long");
  ctf_dict_t* dict = place == 0 ? NULL : open_btf(btf);
  if (place == 0)
    assert_error(open_error(btf_finish(btf), NULL), ECTF_CORRUPT);
  else
    assert_fails(dict, ctf_import(dict, open_btf(base)), ECTF_CORRUPT);
  assert_contains(list_diagnostics(dict), "names add up to more than the limit");
}

CONFINED_TEST(a_bases_long_tag_used_often_by_a_module, 1) {
  raw_btf* base = btf_with_int();
  const uint32_t tag = btf_type_tag(base, scratch_format("%0*d", 4 << 20, 0), INT);
  raw_btf* module = btf_new_split(base);
  btf_struct(module, NULL, 4, repeated((btf_item){NULL, tag, 0}), USES);
  ctf_dict_t* dict = open_btf(module);
  assert_fails(dict, ctf_import(dict, open_btf(base)), ECTF_CORRUPT);
  assert_contains(list_diagnostics(dict), "names add up to more than the limit");
}

/* Writes the dict in each way that makes its records anew, and checks that they still lead on. */
static void assert_survives(ctf_dict_t* dict, const char* name, int size) {
  assert_size(dict, name, size);
  assert_size(open_bytes(as_btf(dict, CTF_EXT_KERNEL_FIT, NULL), NULL), name, size);
  assert_size(merged_from(DICTS(dict)), name, size);
  ctf_dict_t* base = open_btf(btf_kernel());
  ctf_dict_t* split = open_bytes(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, base), NULL);
  assert_ok(split, ctf_import(split, base));
  assert_size(split, name, size);
}

/* Each link cites the next, so nothing is known before the last. */
CONFINED_TEST(a_long_chain, 4) {
  raw_btf* btf = btf_new();
  btf_int(btf, "long", 8);
  btf_variable(btf, "v", btf_typedef(btf, "first", 4), BTF_GLOBAL);
  for (uint32_t id = 4; id < USES; id++) {
    const uint32_t next = id + 1 < USES ? id + 1 : 1;
    if (row == 0)
      btf_const(btf, next);
    else if (row == 1)
      btf_pointer(btf, next);
    else if (row == 2)
      btf_struct(btf, NULL, 8, ITEMS({NULL, next, 0}));
    else if (id % 2 == 0)
      btf_pointer(btf, next);
    else
      btf_prototype(btf, next, NO_ITEMS);
  }
  assert_survives(open_btf(btf), "first", 8);
}

CONFINED_TEST(many_users_of_one_long_chain, 1) {
  enum { LENGTH = USES / 2 };
  raw_btf* btf = btf_new();
  uint32_t alias = btf_int(btf, "long", 8);
  for (int i = 0; i < LENGTH; i++)
    alias = btf_const(btf, alias);
  for (int i = 0; i < LENGTH / 2; i++) {
    btf_pointer(btf, alias);
    btf_variable(btf, "v", alias, BTF_GLOBAL);
  }
  btf_union(flagged(btf), "u", 8, repeated((btf_item){NULL, alias, BIT_FIELD(0, 3)}), LENGTH);
  assert_survives(open_btf(btf), "union u", 8);
}

CONFINED_TEST(many_tags_on_one_type, 1) {
  raw_btf* btf = btf_with_int();
  btf_force_name(btf, "int", 1);
  const uint32_t record = btf_struct(btf, NULL, 4, ITEMS({"a", INT, 0}));
  btf_typedef(btf, "t", record);
  for (int i = 0; i < USES; i++)
    btf_decl_tag(btf, "int", record, -(i % 2));
  ctf_dict_t* dict = open_btf(btf);
  assert_null(dict, ctf_ext_annotated_declaration(dict, record, "x"), ECTF_CORRUPT);
  assert_survives(dict, "t", 4);
}

CONFINED_TEST(many_namesakes, 3) {
  raw_btf* btf = btf_with_int();
  btf_force_name(btf, "int", 1);
  for (int i = 0; i < USES / 2; i++) {
    if (row == 0)
      btf_struct(btf, "int", 4 + i, NO_ITEMS);
    else if (row == 1)
      btf_variable(btf, "int", btf_array(btf, INT, i), BTF_STATIC);
    else
      btf_enum64(btf, "int", ITEMS({"int", 0, (int64_t)i << 32}));
  }
  btf_typedef(btf, "t", INT);
  assert_survives(open_btf(btf), "t", 4);
}

CONFINED_TEST(an_outline_of_namesakes_on_a_kernel_of_them, 1) {
  raw_btf* outline = btf_with_int();
  btf_force_name(outline, "int", 1);
  for (int i = 0; i < USES; i++)
    btf_struct(outline, "int", i, NO_ITEMS);
  raw_btf* module = btf_new_split(outline);
  btf_typedef(module, "last", USES + 1);
  ctf_dict_t* dict = open_contents(btf_object(module, outline));
  ctf_dict_t* kernel = open_contents(btf_object(outline, NULL));
  assert_ok(dict, ctf_import(dict, kernel));
  assert_size(dict, "last", USES - 1);
}

CONFINED_TEST(more_than_a_kernel_takes, 2) {
  raw_btf* btf = btf_with_int();
  for (int i = 0; i < (row == 0 ? (1 << 20) - 1 : 17); i++)
    if (row == 0)
      btf_pointer(btf, INT);
    else
      btf_int(btf, scratch_format("%0*d", 1 << 20, i), 4);
  ctf_dict_t* dict = open_btf(btf);
  assert_null(dict, try_btf(dict, CTF_EXT_KERNEL_FIT, NULL).data, ECTF_FULL);
  assert_contains(list_diagnostics(dict), row == 0 ? "is 1048575" : "is 16777216");
}
