/* Enumerators, by enum and by name alone. */
#include "testing.h"

enum { INT = 1, COLOUR, MOOD, HIDDEN, COLOUR_T };

static raw_dict* raw_sample(void) {
  raw_dict* raw = raw_new();
  raw_int(raw, "int", 4);
  raw_enum(raw, "colour", 4, ENUMERATORS({"RED", INT32_MIN}, {"BLUE", 2}, {"AZURE", 2}));
  raw_enum(raw, "mood", 4, ENUMERATORS({"BLUE", 7}, {"colour_t", 8}));
  raw_enum(hidden(raw), "secret", 4, ENUMERATORS({"BLUE", 9}, {"RED", 1}, {"UNSEEN", 3}));
  raw_typedef(raw, "colour_t", COLOUR);
  return raw;
}

static void check_colour(ctf_dict_t* dict, ctf_id_t type) {
  int value = 0;
  ck_assert_int_eq(ctf_enum_value(dict, type, "RED", &value), 0);
  ck_assert_int_eq(value, INT32_MIN);
  assert_text(ctf_enum_name(dict, type, 2), "BLUE");
  assert_text(list_enumerators(dict, type), "RED=-2147483648 BLUE=2 AZURE=2");
}

static const char* list_hits(ctf_dict_t* dict, const char* name) {
  raw_buffer listing = {0};
  ctf_next_t* next = NULL;
  int64_t value = 0;
  for (ctf_id_t id; (id = ctf_lookup_enumerator_next(dict, name, &next, &value)) != CTF_ERR;)
    listing_add(&listing, scratch_format("%lx=%" PRId64, id, value));
  assert_error(ctf_errno(dict), ECTF_NEXT_END);
  return listing_text(&listing);
}

TEST(names_and_values_convert_both_ways) {
  ctf_dict_t* dict = open_raw(raw_sample());
  check_colour(dict, COLOUR);
  check_colour(dict, COLOUR_T);
  ck_assert_int_eq(ctf_member_count(dict, COLOUR), 3);
  ck_assert_int_eq(ctf_enum_value(dict, COLOUR, "RED", NULL), 0);
  assert_fails(dict, ctf_enum_value(dict, COLOUR, "GREEN", NULL), ECTF_NOENUMNAM);
  assert_null(dict, ctf_enum_name(dict, COLOUR, 3), ECTF_NOENUMNAM);
  assert_fails(dict, ctf_enum_value(dict, INT, "RED", NULL), ECTF_NOTENUM);
}

TEST(slices_of_an_enum_have_its_enumerators) {
  raw_dict* raw = raw_sample();
  ctf_id_t slice = raw_slice(raw, COLOUR, 1, 0, 3);
  ctf_id_t nested = raw_slice(raw, slice, 1, 0, 2);
  ctf_dict_t* dict = open_raw(raw);
  check_colour(dict, slice);
  check_colour(dict, nested);
  assert_fails(dict, ctf_member_count(dict, slice), ECTF_NOTSUE);
}

TEST(a_slice_of_a_typedef_of_an_enum_has_its_enumerators) {
  raw_dict* raw = raw_sample();
  ctf_id_t slice = raw_slice(raw, raw_const(raw, COLOUR_T), 1, 0, 3);
  check_colour(open_raw(raw), slice);
}

TEST(a_childs_view_of_a_parent_enum_has_the_real_names) {
  raw_dict* child = raw_new_child();
  ctf_id_t alias = raw_typedef(child, "a_name_in_the_childs_own_string_table", COLOUR);
  ctf_id_t slice = raw_slice(child, COLOUR, 1, 0, 3);
  ctf_dict_t* dict = open_child(child, raw_sample());
  check_colour(dict, alias);
  check_colour(dict, slice);
}

TEST(a_unique_enumerator_is_found_by_name) {
  ctf_dict_t* dict = open_raw(raw_sample());
  int64_t value = 0;
  assert_id(ctf_lookup_enumerator(dict, "RED", &value), COLOUR);
  ck_assert_int_eq(value, INT32_MIN);
  assert_id(ctf_lookup_enumerator(dict, "AZURE", NULL), COLOUR);
  assert_fails(dict, ctf_lookup_enumerator(dict, "UNSEEN", &value), ECTF_NOENUMNAM);
}

TEST(an_ambiguous_enumerator_is_a_duplicate) {
  ctf_dict_t* dict = open_raw(raw_sample());
  assert_fails(dict, ctf_lookup_enumerator(dict, "BLUE", NULL), ECTF_DUPLICATE);
  assert_fails(dict, ctf_lookup_enumerator(dict, "colour_t", NULL), ECTF_DUPLICATE);
}

TEST(a_types_name_is_not_an_enumerator) {
  ctf_dict_t* dict = open_raw(raw_sample());
  int64_t value = 0;
  assert_fails(dict, ctf_lookup_enumerator(dict, "int", &value), ECTF_NOENUMNAM);
  assert_fails(dict, ctf_lookup_enumerator(dict, "int", NULL), ECTF_NOENUMNAM);
}

TEST(lookup_falls_back_on_the_parent_and_reports_on_the_child) {
  ctf_dict_t* dict = open_child(raw_new_child(), raw_sample());
  assert_id(ctf_lookup_enumerator(dict, "AZURE", NULL), COLOUR);
  assert_fails(dict, ctf_lookup_enumerator(dict, "GREEN", NULL), ECTF_NOENUMNAM);
  assert_fails(dict, ctf_lookup_enumerator(dict, "BLUE", NULL), ECTF_DUPLICATE);
}

TEST(iteration_gives_one_hit_for_each_enum) {
  raw_dict* raw = raw_sample();
  raw_enum(hidden(raw), "twice", 4, ENUMERATORS({"BLUE", -4}, {"BLUE", 5}));
  ctf_dict_t* dict = open_raw(raw);
  assert_text(list_hits(dict, "BLUE"), "2=2 3=7 4=9 6=-4");
  assert_text(list_hits(dict, "GREEN"), "");
}

TEST(iteration_skips_empty_enums) {
  raw_dict* raw = raw_new();
  raw_enum(raw, "empty", 4, NULL, 0);
  /* Its first word is a name too, which a reader that ran on would take for an enumerator's. */
  raw_int(raw, "BLUE", 4);
  raw_enum(hidden(raw), "full", 4, ENUMERATORS({"BLUE", 1}));
  assert_text(list_hits(open_raw(raw), "BLUE"), "3=1");
}

TEST(an_archive_is_searched_in_member_order) {
  raw_dict* child = raw_new_child();
  raw_enum(child, "own", 4, ENUMERATORS({"RED", 11}));
  ctf_archive_t* archive = open_archive(
      raw_archive(CTF_MODEL_NATIVE, ARCHIVE_MEMBERS({".ctf", raw_finish(raw_sample())},
                                                    {"empty", raw_finish(raw_new_child())},
                                                    {"unit", raw_finish(child)})),
      NULL);
  raw_buffer listing = {0};
  ctf_next_t* next = NULL;
  ctf_dict_t* dict = NULL;
  int64_t value = 0;
  int error = 0;
  for (ctf_id_t id; (id = ctf_arc_lookup_enumerator_next(archive, "RED", &next, &value, &dict,
                                                         &error)) != CTF_ERR;) {
    listing_add(&listing, scratch_format("%s=%" PRId64, ctf_type_name_raw(dict, id), value));
    ctf_dict_close(dict);
  }
  assert_error(error, ECTF_NEXT_END);
  assert_text(listing_text(&listing), "colour=-2147483648 secret=1 own=11");
}
