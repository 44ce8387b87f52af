/* Snapshots, rollback, update and discard. */
#include "building.h"

enum { INT = 1 };

static ctf_dict_t* dict_of_int(void) {
  ctf_dict_t* dict = new_dict();
  add_int(dict, "int", 32);
  return dict;
}

TEST(a_snapshot_counts_types_and_calls) {
  ctf_dict_t* child = new_child(dict_of_int());
  ck_assert_uint_eq(ctf_snapshot(child).snapshot_id, 1);
  add_pointer(child, INT);
  ctf_snapshot_id_t mark = ctf_snapshot(child);
  ck_assert_uint_eq(mark.dtd_id, 1);
  ck_assert_uint_eq(mark.snapshot_id, 2);
  add_typedef(child, "t", INT);
  assert_ok(child, ctf_rollback(child, mark));
  assert_text(list_types(child, true), "80000001");
}

TEST(a_snapshot_serves_many_rollbacks_even_past_writes_and_updates) {
  ctf_dict_t* dict = dict_of_int();
  ctf_snapshot_id_t mark = ctf_snapshot(dict);
  for (int round = 0; round < 3; round++) {
    assert_id(add_typedef(dict, "t", INT), 2);
    assert_ok(dict, ctf_add_variable(dict, "v", 2));
    assert_ok(dict, ctf_update(dict));
    written(dict);
    assert_ok(dict, ctf_rollback(dict, mark));
    assert_not_found(dict, "t");
    assert_fails(dict, ctf_lookup_variable(dict, "v"), ECTF_NOTYPEDAT);
    assert_text(list_types(reopened(dict), true), "1");
    assert_text(list_variables(reopened(dict)), "");
  }
}

TEST_EACH(names_that_were_rolled_back_are_not_written_even_if_they_once_were, 2) {
  ctf_dict_t* dict = dict_of_int();
  ctf_snapshot_id_t mark = ctf_snapshot(dict);
  assert_ok(dict, ctf_add_variable(dict, "v", add_typedef(dict, "t", INT)));
  if (row == 1)
    written(dict);
  assert_ok(dict, ctf_rollback(dict, mark));
  assert_text(list_dump(reopened(dict), CTF_SECT_STR), "0x0: |0x1: int|");
}

TEST(a_rollback_undoes_symbols_and_changes_to_older_types) {
  ctf_dict_t* dict = dict_of_int();
  ctf_id_t record = add_struct(dict, "s", TYPES(INT));
  ctf_id_t choice = add_enum(dict, "e", "A", 1);
  ctf_id_t array = add_array(dict, INT, 2);
  ctf_id_t forward = add_forward(dict, "f", CTF_K_UNION);
  byte_span before = written(dict);
  ctf_snapshot_id_t mark = ctf_snapshot(dict);
  for (int round = 0; round < 2; round++) {
    ctf_id_t wide = add_int(dict, "long", 64);
    assert_ok(dict, ctf_add_member(dict, record, "b", wide));
    assert_ok(dict, ctf_add_enumerator(dict, choice, "B", 2));
    assert_ok(dict, ctf_set_array(dict, array, &(ctf_arinfo_t){wide, INT, 9}));
    ck_assert_int_eq(ctf_type_align(dict, array), 8);
    assert_id(add_union(dict, "f", TYPES(wide)), forward);
    assert_ok(dict, ctf_add_objt_sym(dict, "data", wide));
    assert_ok(dict, ctf_add_func_sym(dict, "code", add_function(dict, wide)));
    assert_ok(dict, ctf_rollback(dict, mark));
    assert_same_bytes(written(dict), before);
    ck_assert_int_eq(ctf_type_align(dict, array), 4);
    ctf_membinfo_t member;
    assert_fails(dict, ctf_member_info(dict, record, "b", &member), ECTF_NOMEMBNAM);
    assert_fails(dict, ctf_lookup_by_symbol_name(dict, "data"), ECTF_NOTYPEDAT);
    assert_not_found(dict, "B");
  }
}

TEST(a_rollback_restores_lookups) {
  ctf_dict_t* dict = dict_of_int();
  ctf_id_t choice = add_enum(dict, "e", "A", 1);
  ctf_id_t pointer = add_pointer(dict, choice);
  ctf_snapshot_id_t mark = ctf_snapshot(dict);
  ctf_id_t removed = add_pointer(dict, INT);
  assert_found(dict, "int *", removed);
  add_pointer(dict, choice);
  add_int(dict, "int", 64);
  assert_ok(dict, ctf_add_enumerator(dict, add_enum(dict, "f", "B", 2), "A", 3));
  assert_ok(dict, ctf_rollback(dict, mark));
  int64_t value = 0;
  assert_found(dict, "int", INT);
  assert_not_found(dict, "B");
  assert_id(ctf_lookup_enumerator(dict, "A", &value), choice);
  assert_id(ctf_type_pointer(dict, choice), pointer);
  assert_fails(dict, ctf_type_pointer(dict, INT), ECTF_NOTYPE);
}

TEST(a_snapshot_that_was_rolled_away_is_refused) {
  ctf_dict_t* dict = dict_of_int();
  ctf_snapshot_id_t early = ctf_snapshot(dict);
  add_pointer(dict, INT);
  ctf_snapshot_id_t late = ctf_snapshot(dict);
  assert_ok(dict, ctf_rollback(dict, early));
  assert_refused(dict, ctf_rollback(dict, late), ECTF_OVERROLLBACK);
  add_typedef(dict, "t", INT);
  add_typedef(dict, "u", INT);
  assert_refused(dict, ctf_rollback(dict, late), ECTF_OVERROLLBACK);
  assert_refused(dict, ctf_rollback(dict, (ctf_snapshot_id_t){1, 0}), ECTF_OVERROLLBACK);
}

TEST(discard_removes_exactly_what_followed_the_update) {
  ctf_dict_t* dict = dict_of_int();
  ctf_snapshot(dict);
  assert_ok(dict, ctf_add_variable(dict, "kept", INT));
  assert_ok(dict, ctf_update(dict));
  assert_ok(dict, ctf_add_variable(dict, "lost", add_pointer(dict, INT)));
  assert_ok(dict, ctf_discard(dict));
  assert_text(list_types(dict, true), "1");
  assert_text(list_variables(dict), "kept:1");
}

TEST(discard_without_an_update_empties_a_created_dict) {
  ctf_dict_t* dict = dict_of_int();
  assert_ok(dict, ctf_add_variable(dict, "v", INT));
  assert_ok(dict, ctf_discard(dict));
  assert_same_bytes(written(dict), written(new_dict()));
  assert_id(add_int(dict, "char", 8), 1);
}

TEST(an_opened_dict_rolls_back_as_far_as_its_loaded_types) {
  ctf_dict_t* dict = reopened(dict_of_int());
  add_pointer(dict, INT);
  ctf_snapshot_id_t mark = ctf_snapshot(dict);
  add_typedef(dict, "t", INT);
  assert_refused(dict, ctf_rollback(dict, (ctf_snapshot_id_t){0, mark.snapshot_id}), ECTF_RDONLY);
  assert_ok(dict, ctf_rollback(dict, mark));
  assert_text(list_types(dict, true), "1 2");
  assert_ok(dict, ctf_discard(dict));
  assert_text(list_types(dict, true), "1");
}

TEST(a_rollback_forgets_what_was_copied) {
  ctf_dict_t* source = dict_of_int();
  ctf_id_t pointer = add_pointer(source, INT);
  ctf_dict_t* dict = new_dict();
  ctf_snapshot_id_t mark = ctf_snapshot(dict);
  assert_id(ctf_add_type(dict, source, pointer), 2);
  assert_ok(dict, ctf_rollback(dict, mark));
  add_pointer(dict, add_int(dict, "char", 8));
  assert_name(dict, ctf_add_type(dict, source, pointer), "int *");
}
