/* The flags of ctf_ext_write. commands/ judges what is made with them. */
#include "converting.h"

static const int formats[] = {SUN_V2, FREEBSD_V3};

/* 1: int  2: const int  3: its array  4: const on that  5 and 6: functions  7: a pointer to 6 */
static ctf_dict_t* with_repeats(void) {
  ctf_dict_t* dict = new_dict();
  const ctf_id_t integer = add_int(dict, "int", 32);
  const ctf_id_t array = add_array(dict, ctf_add_const(dict, ROOT, integer), 2);
  const ctf_id_t qualified = ctf_add_const(dict, ROOT, array);
  add_function(dict, integer);
  add_pointer(dict, add_function(dict, add_typedef(dict, "row", qualified)));
  return dict;
}

TEST_EACH(a_lean_dict_keeps_its_labels_in_their_places, 2) {
  const ctf_ext_label_t labels[] = {{"five", 5}, {"all", 0}};
  ctf_dict_t* lean =
      converted(with_repeats(), OPTIONS(.format = formats[row], .flags = CTF_EXT_WRITE_LEAN,
                                        .labels = labels, .label_count = 2));
  assert_text(list_types(lean, true), "1 2 3 4 5 6");
  ck_assert_int_eq(ctf_type_kind(lean, ctf_type_reference(lean, named(lean, "row"))), CTF_K_ARRAY);
  ctf_lblinfo_t label;
  assert_ok(lean, ctf_label_info(lean, "five", &label));
  assert_id(label.ctb_type, 3);
  assert_ok(lean, ctf_label_info(lean, "all", &label));
  assert_id(label.ctb_type, 6);
}

TEST_EACH(a_sun_dict_keeps_all_its_types, 2) {
  ctf_dict_t* whole = converted(with_repeats(), OPTIONS(.format = formats[row]));
  assert_text(
      list_types(converted(whole, OPTIONS(.format = formats[row], .flags = CTF_EXT_WRITE_LEAN)),
                 true),
      "1 2 3 4 5 6 7 8");
}

TEST(a_merge_takes_an_empty_enum_for_a_forward_only_in_suns_dialect) {
  ctf_dict_t *declares = new_dict(), *defines = new_dict();
  add_typedef(declares, "early", add_forward(declares, "e", CTF_K_ENUM));
  add_enum(defines, "e", "ONE", 1);
  ctf_dict_t* empty =
      converted(declares, OPTIONS(.format = SUN_V2, .flags = CTF_EXT_WRITE_EMPTY_ENUMS));
  ck_assert_int_eq(ctf_type_kind(empty, named(empty, "enum e")), CTF_K_ENUM);
  ctf_dict_t* merged = keep_dict(ctf_ext_merge((ctf_dict_t*[]){empty, defines}, 2, NULL));
  assert_text(list_enumerators(merged, named(merged, "early")), "ONE=1");
  merged = keep_dict(ctf_ext_merge((ctf_dict_t*[]){converted(empty, OPTIONS()), defines}, 2, NULL));
  assert_text(list_enumerators(merged, named(merged, "early")), "");
}

TEST(flags_that_cannot_be_obeyed_are_refused) {
  ctf_dict_t *dict = with_repeats(), *sun = fixture("freebsd2-twolabels.so");
  enum { up_to = CTF_EXT_WRITE_UP_TO_LABEL, append = CTF_EXT_WRITE_APPEND };
  const ctf_ext_write_options_t* const wrong[] = {
      OPTIONS(.flags = CTF_EXT_WRITE_LEAN),
      OPTIONS(.format = CTF_EXT_FORMAT_BTF, .flags = CTF_EXT_WRITE_CUT_ENUMS),
      OPTIONS(.format = SUN_V2, .flags = 0x20),
      OPTIONS(.format = SUN_V2, .flags = append),
      OPTIONS(.format = SUN_V2, .flags = append, .parent = new_dict()),
      OPTIONS(.format = SUN_V2, .flags = append, .parent = fixture("illumos-plugin.so")),
      OPTIONS(.format = SUN_V2, .flags = up_to, .parent = sun),
      OPTIONS(.format = SUN_V2, .flags = up_to | append, .parent = sun, .parent_label = "core-1")};
  for (size_t at = 0; at < COUNT_OF(wrong); at++)
    assert_unwritable(dict, wrong[at], EINVAL);
  assert_unwritable(
      dict, OPTIONS(.format = SUN_V2, .flags = up_to, .parent = sun, .parent_label = "core-3"),
      ECTF_NOLABEL);
}

TEST(an_extra_member_needs_a_place) {
  ctf_dict_t* dict = new_dict();
  const ctf_id_t integer = add_int(dict, "int", 32), type = add_struct(dict, "s", TYPES(integer));
  const struct {
    ctf_ext_member_t member;
    int code;
  } wrong[] = {{{integer, "m", integer, 0}, EINVAL},
               {{type, NULL, integer, 0}, EINVAL},
               {{type, "m", integer, 40}, EINVAL},
               {{type, "m", NO_SUCH_ID, 0}, ECTF_BADID}};
  for (size_t at = 0; at < COUNT_OF(wrong); at++)
    assert_unwritable(dict, OPTIONS(.format = SUN_V2, .extra_member = &wrong[at].member),
                      wrong[at].code);
  ctf_dict_t* longer = converted(
      dict, OPTIONS(.format = SUN_V2, .extra_member = &(ctf_ext_member_t){type, "m", integer, 32}));
  assert_text(describe_layout(longer, type), "0 32 / 4");
  assert_text(describe_layout(dict, type), "0 / 4");
}
