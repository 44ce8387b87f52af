/* Answers that come from indexes, which only large dicts or many questions bring about, and that
   must follow every change. */
#include <ctf-ext.h>
#include <elf.h>

#include "building.h"

enum { INT = 1, MANY = 200, ROUNDS = 20 };

static ctf_dict_t* dict_of_int(void) {
  ctf_dict_t* dict = new_dict();
  add_int(dict, "int", 32);
  return dict;
}

static const char* numbered(const char* prefix, int number) {
  return scratch_format("%s%d", prefix, number);
}

static void set_array(ctf_dict_t* dict, ctf_id_t array, ctf_id_t element, uint32_t count) {
  assert_ok(dict, ctf_set_array(dict, array, &(ctf_arinfo_t){element, INT, count}));
}

static ctf_id_t add_call(ctf_dict_t* dict, const ctf_id_t* arguments, uint32_t count) {
  return added(dict, ctf_add_function(dict, ROOT, &(ctf_funcinfo_t){INT, count, 0}, arguments));
}

TEST(a_spelling_finds_the_first_type_through_any_of_several_equal_ones) {
  ctf_dict_t* dict = dict_of_int();
  ctf_id_t first = add_pointer(dict, INT);
  ctf_id_t second = add_pointer(dict, INT);
  ctf_id_t array = add_array(dict, second, 3);
  add_array(dict, first, 3);
  ctf_id_t function = add_call(dict, TYPES(second, first));
  ctf_id_t pointer = add_pointer(dict, add_call(dict, TYPES(first, second)));
  assert_found(dict, "int *[3]", array);
  assert_found(dict, "int (int *, int *)", function);
  assert_found(dict, "int (*)(int *, int *)", pointer);
  assert_not_found(dict, "int (int *)");
  assert_not_found(dict, "int (int *, int *, ...)");
}

TEST(a_spelling_finds_a_type_that_cites_a_later_one) {
  raw_dict* raw = raw_new();
  raw_int(raw, "int", 4);
  raw_pointer(raw, INT);
  ctf_id_t constant = raw_const(raw, 4);
  raw_pointer(raw, INT);
  ctf_id_t pointer = raw_pointer(raw, constant);
  assert_found(open_raw(raw), "int *const (*)", pointer);
}

TEST(spellings_follow_arrays_that_are_set_and_rolled_back) {
  ctf_dict_t* dict = dict_of_int();
  ctf_id_t one = add_array(dict, INT, 1);
  ctf_id_t other = add_array(dict, INT, 1);
  ctf_id_t pointer = add_pointer(dict, other);
  assert_found(dict, "int (*)[1]", pointer);
  ctf_snapshot_id_t mark = ctf_snapshot(dict);
  for (int round = 0; round < 3; round++) {
    set_array(dict, other, INT, 2);
    assert_not_found(dict, "int (*)[1]");
    assert_found(dict, "int (*)[2]", pointer);
    assert_found(dict, "int [1]", one);
    add_pointer(dict, INT);
    ctf_id_t later = add_pointer(dict, INT);
    assert_not_found(dict, "int *[5]");
    set_array(dict, one, later, 5);
    assert_found(dict, "int *[5]", one);
    assert_not_found(dict, "int [1]");
    assert_ok(dict, ctf_rollback(dict, mark));
    assert_not_found(dict, "int *[5]");
    assert_found(dict, "int [1]", one);
    assert_found(dict, "int (*)[1]", pointer);
  }
}

TEST(a_childs_spellings_follow_its_parent) {
  ctf_dict_t* parent = dict_of_int();
  add_pointer(parent, INT);
  ctf_snapshot_id_t mark = ctf_snapshot(parent);
  ctf_dict_t* child = new_child(parent);
  ctf_id_t array = add_array(child, add_pointer(parent, INT), 4);
  assert_found(child, "int *[4]", array);
  assert_ok(parent, ctf_rollback(parent, mark));
  assert_not_found(child, "int *[4]");
  add_pointer(parent, INT);
  assert_found(child, "int *[4]", array);

  ctf_dict_t* other = dict_of_int();
  add_pointer(other, add_pointer(other, INT));
  assert_ok(child, ctf_import(child, other));
  assert_not_found(child, "int *[4]");
  assert_found(child, "int **[4]", array);
}

static const char* enums_with(ctf_dict_t* dict, const char* name) {
  const char* list = "";
  ctf_next_t* it = NULL;
  int64_t value;
  for (ctf_id_t type; (type = ctf_lookup_enumerator_next(dict, name, &it, &value)) != CTF_ERR;)
    list = scratch_format("%s%lu=%d ", list, type, (int)value);
  assert_error(ctf_errno(dict), ECTF_NEXT_END);
  return list;
}

TEST(enumerators_are_found_in_order_after_additions_and_rollbacks) {
  ctf_dict_t* dict = dict_of_int();
  ctf_id_t early = add_enum(dict, "early", "A", 1);
  add_enum(dict, "late", "B", 2);
  ctf_snapshot_id_t mark = ctf_snapshot(dict);
  for (int round = 0; round < ROUNDS; round++) {
    assert_text(enums_with(dict, "B"), "3=2 ");
    assert_ok(dict,
              ctf_add_enumerator(dict, added(dict, ctf_add_enum(dict, NONROOT, "h")), "B", 7));
    assert_ok(dict, ctf_add_enumerator(dict, early, "B", 5));
    assert_text(enums_with(dict, "B"), "2=5 3=2 4=7 ");
    assert_ok(dict, ctf_rollback(dict, mark));
  }
}

TEST(a_value_finds_its_first_name_in_a_large_enum) {
  ctf_dict_t* dict = dict_of_int();
  ctf_id_t type = added(dict, ctf_add_enum(dict, ROOT, "e"));
  for (int at = 0; at < MANY; at++) {
    ctf_snapshot_id_t mark = ctf_snapshot(dict);
    assert_ok(dict, ctf_add_enumerator(dict, type, "undone", 1000));
    assert_ok(dict, ctf_add_enumerator(dict, type, "alias", 0));
    assert_text(ctf_enum_name(dict, type, 1000), "undone");
    assert_ok(dict, ctf_rollback(dict, mark));
    assert_ok(dict, ctf_add_enumerator(dict, type, numbered("E", at), -(at / 2)));
    assert_null(dict, ctf_enum_name(dict, type, 1000), ECTF_NOENUMNAM);
  }
  ctf_dict_t* opened = reopened(dict);
  for (int at = 0; at < MANY; at += 2) {
    assert_text(ctf_enum_name(dict, type, -(at / 2)), numbered("E", at));
    assert_text(ctf_enum_name(opened, type, -(at / 2)), numbered("E", at));
  }
}

static long offset_of(ctf_dict_t* dict, ctf_id_t type, const char* name) {
  ctf_membinfo_t info;
  if (ctf_member_info(dict, type, name, &info) == 0)
    return (long)info.ctm_offset;
  assert_error(ctf_errno(dict), ECTF_NOMEMBNAM);
  return -1;
}

static ctf_id_t add_unnamed_union(ctf_dict_t* dict, ctf_id_t outer, const char* member) {
  ctf_id_t inner = added(dict, ctf_add_union(dict, ROOT, NULL));
  assert_ok(dict, ctf_add_member(dict, inner, member, INT));
  assert_ok(dict, ctf_add_member(dict, outer, NULL, inner));
  return inner;
}

TEST(a_large_struct_loses_only_the_members_that_are_rolled_back) {
  ctf_dict_t* dict = dict_of_int();
  ctf_id_t type = added(dict, ctf_add_struct(dict, ROOT, "s"));
  for (int at = 0; at < MANY; at++) {
    ctf_snapshot_id_t mark = ctf_snapshot(dict);
    add_unnamed_union(dict, type, "inner");
    assert_ok(dict, ctf_add_member(dict, type, "undone", INT));
    ck_assert_int_eq(offset_of(dict, type, "inner"), 32 * at);
    assert_ok(dict, ctf_rollback(dict, mark));
    assert_ok(dict, ctf_add_member(dict, type, numbered("m", at), INT));
    ck_assert_int_eq(offset_of(dict, type, "undone"), -1);
    ck_assert_int_eq(offset_of(dict, type, "inner"), -1);
  }
  for (int at = 0; at < MANY; at++)
    ck_assert_int_eq(offset_of(dict, type, numbered("m", at)), 32 * at);
}

TEST(members_of_many_unnamed_members_are_found_as_they_change) {
  ctf_dict_t* dict = dict_of_int();
  ctf_id_t type = added(dict, ctf_add_struct(dict, ROOT, "s"));
  ctf_id_t inner[MANY];
  for (int at = 0; at < MANY; at++)
    inner[at] = add_unnamed_union(dict, type, numbered("m", at));
  add_unnamed_union(dict, type, "m150");
  for (int at = 0; at < MANY; at++)
    ck_assert_int_eq(offset_of(dict, type, numbered("m", at)), 32 * at);
  ck_assert_int_eq(offset_of(dict, type, "new"), -1);

  ctf_snapshot_id_t mark = ctf_snapshot(dict);
  assert_ok(dict, ctf_add_member(dict, inner[100], "new", INT));
  for (int round = 0; round < ROUNDS; round++)
    ck_assert_int_eq(offset_of(dict, type, "new"), 3200);
  assert_ok(dict, ctf_rollback(dict, mark));
  ck_assert_int_eq(offset_of(dict, type, "new"), -1);
}

TEST(a_long_chain_of_typedefs_resolves_anew_after_a_rollback) {
  ctf_dict_t* dict = dict_of_int();
  ctf_id_t ends[2] = {INT, add_int(dict, "char", 8)};
  ctf_id_t chains[2] = {ends[0], ends[1]};
  for (int at = 0; at < MANY; at++)
    chains[at % 2] = add_typedef(dict, numbered("t", at), chains[at % 2]);
  ctf_snapshot_id_t mark = ctf_snapshot(dict);
  for (int round = 0; round < 4; round++) {
    ctf_id_t type = chains[round % 2];
    for (int at = 0; at < MANY; at++)
      type = add_typedef(dict, numbered("u", at), type);
    assert_id(ctf_type_resolve(dict, type), ends[round % 2]);
    assert_ok(dict, ctf_rollback(dict, mark));
  }
}

/* Child K has the symbol oK, and enum eK with EK and `everywhere`. The parent, which has the symbol
   `shared`, comes last. */
static ctf_archive_t* archive_of_children(void) {
  ctf_dict_t* dicts[MANY + 1];
  const char* names[MANY + 1];
  dicts[MANY] = dict_of_int();
  names[MANY] = "parent";
  assert_ok(dicts[MANY], ctf_add_objt_sym(dicts[MANY], "shared", INT));
  for (int at = 0; at < MANY; at++) {
    ctf_dict_t* child = dicts[at] = new_child(dicts[MANY]);
    names[at] = scratch_format("child%03d", at);
    assert_ok(child, ctf_parent_name_set(child, "parent"));
    assert_ok(child, ctf_cuname_set(child, names[at]));
    ctf_id_t type = add_enum(child, numbered("e", at), numbered("E", at), at);
    assert_ok(child, ctf_add_enumerator(child, type, "everywhere", at));
    assert_ok(child, ctf_add_objt_sym(child, numbered("o", at), type));
    if (at == MANY - 1)
      add_int(child, "unsigned int", 32);
  }
  const char* path = scratch_file(written(dicts[0]));
  assert_error(ctf_arc_write(path, dicts, MANY + 1, names, NEVER_COMPRESS), 0);
  raw_symtab* symbols = raw_symtab_new();
  for (int at = 0; at < MANY; at++)
    raw_symbol(symbols, numbered("o", at), STT_OBJECT);
  return open_archive(scratch_read_file(path), symbols);
}

static const char* holder_of_symbol(ctf_archive_t* archive, const char* name) {
  ctf_dict_t* dict = ctf_arc_lookup_symbol_name(archive, name, NULL, NULL);
  return dict ? ctf_cuname(keep_dict(dict)) : NULL;
}

static int count_types(ctf_archive_t* archive, const char* name) {
  int count = 0;
  for (ctf_next_t* it = NULL; ctf_ext_arc_lookup_next(archive, name, &it, NULL, NULL) != CTF_ERR;)
    count++;
  return count;
}

static int count_enumerators(ctf_archive_t* archive, const char* name) {
  int count = 0;
  for (ctf_next_t* it = NULL;
       ctf_arc_lookup_enumerator_next(archive, name, &it, NULL, NULL, NULL) != CTF_ERR;)
    count++;
  return count;
}

static void search_all_children(ctf_archive_t* archive) {
  for (int at = 0; at < MANY; at++) {
    const char* member = scratch_format("child%03d", at);
    assert_text(holder_of_symbol(archive, numbered("o", at)), member);
    assert_text(ctf_cuname(keep_dict(ctf_arc_lookup_symbol(archive, at + 1, NULL, NULL))), member);
    ck_assert_int_eq(count_types(archive, numbered("enum e", at)), 1);
    ck_assert_int_eq(count_types(archive, numbered("E", at)), 1);
    ck_assert_int_eq(count_enumerators(archive, numbered("E", at)), 1);
  }
}

TEST(many_searches_of_a_large_archive_find_every_member) {
  ctf_archive_t* archive = archive_of_children();
  search_all_children(archive);
  assert_text(holder_of_symbol(archive, "shared"), "child000");
  assert_text(holder_of_symbol(archive, "absent"), NULL);
  ck_assert_int_eq(count_enumerators(archive, "everywhere"), MANY);
  ck_assert_int_eq(count_types(archive, "unsigned"), 1);
}

TEST_EACH(searches_of_a_large_archive_see_changes_to_a_member, 3) {
  ctf_archive_t* archive = archive_of_children();
  search_all_children(archive);
  ctf_dict_t* child = keep_dict(ctf_arc_lookup_symbol_name(archive, "o100", NULL, NULL));
  if (row == 0) {
    add_enum(child, "added", "ADDED", 1);
    ck_assert_int_eq(count_types(archive, "added"), 1);
    ck_assert_int_eq(count_enumerators(archive, "ADDED"), 1);
    return;
  }
  ctf_dict_t* holder = row == 1 ? child : dict_of_int();
  assert_ok(holder, ctf_add_objt_sym(holder, "added", INT));
  if (holder != child)
    assert_ok(child, ctf_import(child, holder));
  assert_text(holder_of_symbol(archive, "added"), "child100");
  ctf_arc_flush_caches(archive);
  search_all_children(archive);
  assert_text(holder_of_symbol(archive, "added"), NULL);
}
