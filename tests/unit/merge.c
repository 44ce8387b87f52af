/* Which types a merge takes for equal, which it makes root, and what it refuses. */
#include <ctf-ext.h>

#include "linking.h"

#define DICTS(...) RAW_LIST(dict_ref, __VA_ARGS__)
typedef ctf_dict_t* dict_ref;

static ctf_dict_t* merged(const dict_ref* dicts, size_t count) {
  int error = -1;
  ctf_dict_t* dict = ctf_ext_merge(dicts, count, &error);
  assert_error(error, 0);
  return keep_dict(dict);
}

static int merge_error(const dict_ref* dicts, size_t count) {
  int error = 0;
  ck_assert_ptr_null(ctf_ext_merge(dicts, count, &error));
  return error;
}

enum { S = 2, POINTER, HOLDER };

/* struct s has `size` bytes, or is only declared if that is 0. Each holder points to it. */
static ctf_dict_t* with_holders(unsigned size, const char* letters) {
  raw_dict* unit = size != 0 ? unit_with_struct(NULL, size) : new_unit(NULL);
  if (size == 0)
    raw_forward(unit, "s", CTF_K_STRUCT);
  raw_pointer(unit, S);
  for (; *letters; letters++)
    raw_struct(unit, scratch_format("%c", *letters), 8, MEMBERS({"p", POINTER, 0}));
  return open_raw(unit);
}

/* -1 for a forward. */
static ssize_t size_behind(ctf_dict_t* dict, ctf_dict_t* source, ctf_id_t holder) {
  ctf_membinfo_t member;
  assert_ok(dict, ctf_member_info(dict, ctf_ext_merged_type(dict, source, holder), "p", &member));
  return ctf_type_size(dict, ctf_type_reference(dict, member.ctm_type));
}

TEST(rivals_stand_side_by_side_and_the_most_widely_used_is_root) {
  ctf_dict_t* rare = with_holders(4, "h");
  ctf_dict_t* common = with_holders(8, "h");
  ctf_dict_t* dict = merged(DICTS(rare, common, with_holders(8, "h")));
  assert_text(list_types(dict, true), "1 {2} 3 {4} 5 6 7");
  assert_size(dict, "struct s", 8);
  assert_found(dict, "struct h", ctf_ext_merged_type(dict, common, HOLDER));
  ck_assert_int_eq(size_behind(dict, rare, HOLDER), 4);
  ck_assert_int_eq(size_behind(dict, common, HOLDER), 8);
}

static ctf_dict_t* with_enum(bool is_empty) {
  raw_dict* raw = raw_new();
  if (is_empty)
    raw_enum(raw, "e", 4, NULL, 0);
  else
    raw_enum(raw, "e", 4, ENUMERATORS({"A", 0}));
  return open_raw(raw);
}

/* GCC leaves out enumerators that are too large, and has forwards for enums. */
TEST(an_empty_enum_of_gnus_is_a_definition_like_any_other) {
  ctf_dict_t* empty = with_enum(true);
  ctf_dict_t* dict = merged(DICTS(with_enum(false), empty, with_enum(true)));
  assert_found(dict, "enum e", ctf_ext_merged_type(dict, empty, 1));
  assert_text(list_types(dict, true), "{1} 2");
}

TEST(a_forward_becomes_the_only_definition) {
  ctf_dict_t* opaque = with_holders(0, "h");
  ctf_dict_t* dict = merged(DICTS(opaque, with_holders(4, "")));
  assert_text(list_types(dict, true), "1 2 3 4");
  ck_assert_int_eq(size_behind(dict, opaque, HOLDER), 4);
}

TEST(a_forward_becomes_the_rival_that_an_equal_struct_has) {
  ctf_dict_t* opaque = with_holders(0, "h");
  ctf_dict_t* dict = merged(DICTS(opaque, with_holders(8, "g"), with_holders(4, "h")));
  ck_assert_int_eq(size_behind(dict, opaque, HOLDER), 4);
  ck_assert_int_eq(ctf_type_size(dict, ctf_ext_merged_type(dict, opaque, S)), 4);
}

TEST(each_holder_of_one_forward_follows_its_own_equals) {
  ctf_dict_t* opaque = with_holders(0, "ghi");
  ctf_dict_t* dict = merged(DICTS(opaque, with_holders(8, "gi"), with_holders(4, "hi")));
  ck_assert_int_eq(size_behind(dict, opaque, HOLDER), 8);
  ck_assert_int_eq(size_behind(dict, opaque, HOLDER + 1), 4);
  ck_assert_int_eq(size_behind(dict, opaque, HOLDER + 2), -1);
}

TEST(a_forward_with_nothing_to_go_by_stays_and_yields_its_name) {
  ctf_dict_t* opaque = with_holders(0, "");
  ctf_dict_t* dict = merged(
      DICTS(opaque, with_holders(0, ""), with_holders(4, ""), open_raw(unit_with_struct(NULL, 8))));
  ck_assert_int_eq(ctf_type_kind(dict, ctf_ext_merged_type(dict, opaque, S)), CTF_K_FORWARD);
  assert_size(dict, "struct s", 4);
}

/* `count` structs, all called n, each pointing to the next and the last to the first. */
static ctf_dict_t* ring(unsigned count, unsigned last_size) {
  raw_dict* unit = raw_new();
  for (unsigned i = 0; i < count; i++) {
    raw_struct(unit, "n", i + 1 == count ? last_size : 8, MEMBERS({"p", 2 * i + 2, 0}));
    raw_pointer(unit, 2 * ((i + 1) % count) + 1);
  }
  return open_raw(unit);
}

TEST(cycles_are_compared_by_structure) {
  assert_text(list_types(merged(DICTS(ring(1, 8), ring(2, 8), ring(3, 8))), true), "1 2");
  ctf_dict_t* dict = merged(DICTS(ring(3, 16), ring(2, 16), ring(3, 16)));
  ck_assert_int_eq(ctf_type_kind(dict, 10), CTF_K_POINTER);
  assert_fails(dict, ctf_type_kind(dict, 11), ECTF_BADID);
}

enum { CHAIN = 20000 };

/* Each struct points to the one before. With `opaque`, every other one is only declared. */
static ctf_dict_t* chain(unsigned first_size, bool opaque) {
  raw_dict* unit = unit_with_struct(NULL, first_size);
  ctf_id_t last = S;
  for (int i = 0; i < CHAIN; i++) {
    const char* name = scratch_format("s%d", i);
    last = opaque && i % 2 == 0
               ? raw_forward(unit, name, CTF_K_STRUCT)
               : raw_struct(unit, name, 8, MEMBERS({"p", raw_pointer(unit, last), 0}));
  }
  raw_variable(unit, "last", last);
  return open_raw(unit);
}

static ssize_t size_at_end(ctf_dict_t* dict, ctf_dict_t* source) {
  ctf_id_t type = ctf_ext_merged_type(dict, source, ctf_lookup_variable(source, "last"));
  for (ctf_membinfo_t member; ctf_member_info(dict, type, "p", &member) == 0;)
    type = ctf_type_reference(dict, member.ctm_type);
  return ctf_type_size(dict, type);
}

TEST(a_difference_is_seen_through_any_number_of_references) {
  ctf_dict_t* chains[] = {chain(4, false), chain(8, false), chain(4, false), chain(4, true)};
  ctf_dict_t* dict = merged(chains, COUNT_OF(chains));
  ck_assert_int_eq(size_at_end(dict, chains[0]), 4);
  ck_assert_int_eq(size_at_end(dict, chains[1]), 8);
  ck_assert_int_eq(size_at_end(dict, chains[3]), -1);
  const ctf_id_t last = ctf_lookup_variable(chains[0], "last");
  assert_id(ctf_ext_merged_type(dict, chains[2], last), ctf_ext_merged_type(dict, chains[0], last));
}

TEST(a_name_of_one_type_is_kept_once_and_one_of_several_each_time) {
  ctf_dict_t* dicts[3];
  for (size_t i = 0; i < COUNT_OF(dicts); i++) {
    raw_dict* unit = new_unit(NULL);
    raw_object_symbol(unit, "same", INT);
    raw_object_symbol(unit, "varies", i == 2 ? raw_double(unit) : INT);
    raw_label(unit, "label", INT);
    dicts[i] = open_raw(unit);
  }
  ctf_dict_t* dict = merged(dicts, COUNT_OF(dicts));
  assert_text(list_symbols(dict, false), "same:1 varies:1 varies:1 varies:2");
  const char* warnings = list_diagnostics(dict);
  assert_contains(warnings, "such as varies");
  assert_contains(warnings, "labels of the inputs are dropped");
}

TEST(a_child_brings_its_parent_and_the_inputs_may_close_first) {
  ctf_dict_t* parent = ctf_create(NULL);
  ctf_dict_t* child = ctf_create(NULL);
  const ctf_id_t base = add_int(parent, "int", 32);
  assert_ok(child, ctf_import(child, parent));
  const ctf_id_t alias = add_typedef(child, "t", base);
  assert_ok(child, ctf_add_variable(child, "v", base));
  ctf_dict_t* dict = merged(DICTS(child));
  assert_found(dict, "t", ctf_ext_merged_type(dict, child, alias));
  assert_found(dict, "int", ctf_ext_merged_type(dict, child, base));
  ctf_dict_close(child);
  ctf_dict_close(parent);
  add_pointer(dict, 1);
  assert_size(reopened(dict), "t", 4);
  assert_text(list_variables(dict), "v:1");
}

TEST(a_parent_outweighs_its_children) {
  ctf_dict_t* parent = new_dict();
  add_typedef(parent, "t", add_int(parent, "int", 32));
  const ctf_id_t narrow = add_int(parent, "char", 8);
  ctf_dict_t* children[] = {new_child(parent), new_child(parent)};
  for (size_t i = 0; i < COUNT_OF(children); i++)
    add_typedef(children[i], "t", narrow);
  assert_size(merged(children, COUNT_OF(children)), "t", 4);
}

static ctf_dict_t* uniquified(ctf_dict_t* dict, ctf_dict_t* parent) {
  const ctf_ext_write_options_t options = {.size = sizeof options, .parent = parent};
  byte_span bytes = {NULL, 0};
  bytes.data = scratch_defer(free, ctf_ext_write(dict, &options, &bytes.size));
  ctf_dict_t* child = open_bytes(bytes, NULL);
  assert_ok(child, ctf_import(child, parent));
  return child;
}

TEST(a_childs_forward_gives_way_to_the_root_of_several_definitions) {
  ctf_dict_t* parent = merged(DICTS(with_holders(4, ""), with_holders(8, "")));
  assert_size(uniquified(with_holders(0, ""), parent), "struct s", 4);
}

TEST(a_child_keeps_a_struct_whose_member_is_a_forward_in_the_parent) {
  raw_dict* units[] = {new_unit(NULL), unit_with_struct(NULL, 4)};
  raw_forward(units[0], "s", CTF_K_STRUCT);
  for (size_t i = 0; i < COUNT_OF(units); i++)
    raw_struct(units[i], "outer", 4, MEMBERS({"in", raw_const(units[i], S), 0}));
  ctf_dict_t* child = uniquified(open_raw(units[1]), open_raw(units[0]));
  ck_assert_int_eq(ctf_type_align(child, ctf_lookup_by_name(child, "struct outer")), 4);
}

TEST(only_types_that_were_merged_are_mapped) {
  ctf_dict_t* source = new_dict();
  const ctf_snapshot_id_t start = ctf_snapshot(source);
  add_int(source, "int", 32);
  ctf_dict_t* dict = merged(DICTS(source));
  assert_id(ctf_ext_merged_type(dict, source, 0), 0);
  assert_fails(dict, ctf_ext_merged_type(dict, source, NO_SUCH_ID), ECTF_BADID);
  assert_fails(dict, ctf_ext_merged_type(dict, source, add_pointer(source, 1)), ECTF_BADID);
  assert_fails(dict, ctf_ext_merged_type(dict, NULL, 1), EINVAL);
  assert_fails(dict, ctf_ext_merged_type(dict, dict, 1), EINVAL);
  assert_fails(source, ctf_ext_merged_type(source, source, 1), EINVAL);
  assert_ok(source, ctf_rollback(source, start));
  assert_fails(dict, ctf_ext_merged_type(dict, source, add_int(source, "char", 8)), EINVAL);
}

TEST(data_models_that_are_known_must_agree) {
  const byte_span bytes = raw_finish(new_unit(NULL));
  ctf_dict_t* narrow = open_bytes(bytes, raw_symtab_new_as((raw_elf_class){.is_64_bit = false}));
  ctf_dict_t* wide = open_bytes(bytes, raw_symtab_new_as((raw_elf_class){.is_64_bit = true}));
  ctf_dict_t* unknown = open_bytes(bytes, NULL);
  ck_assert_int_eq(ctf_getmodel(merged(DICTS(unknown, narrow))), CTF_MODEL_ILP32);
  ck_assert_int_eq(ctf_getmodel(merged(DICTS(wide, unknown))), CTF_MODEL_LP64);
  assert_error(merge_error(DICTS(narrow, unknown, wide)), ECTF_DMODEL);
}

TEST(bad_inputs_are_refused) {
  ctf_dict_t* good = with_holders(4, "h");
  assert_error(merge_error(NULL, 1), EINVAL);
  assert_error(merge_error(&good, 0), EINVAL);
  assert_error(merge_error(DICTS(good, NULL)), EINVAL);
  raw_dict* orphan = raw_new_child();
  raw_pointer(orphan, INT);
  assert_error(merge_error(DICTS(good, open_raw(orphan))), ECTF_NOPARENT);
  raw_dict* damaged = new_unit("damaged.c");
  raw_pointer(damaged, NO_SUCH_ID);
  assert_error(merge_error(DICTS(good, open_raw(damaged))), ECTF_BADID);
  assert_contains(list_diagnostics(NULL), "damaged.c");
}
