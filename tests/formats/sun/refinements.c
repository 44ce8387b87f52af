/* The flags of ctf_ext_write, and the calls that give a file's parts. commands/ judges their use.
 */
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

/* The numbers are those of illumos-core.so.illumos-ctfdump. */
TEST(an_image_in_memory_gives_its_layout_and_entries) {
  const byte_span image = fixture_bytes("illumos-core.so");
  ctf_dict_t* dict = open_member(
      keep_archive(ctf_ext_open_image(image.data, image.size, NULL, CTF_EXT_FROM_SUN, NULL)), NULL);
  memset(image.data, 0, image.size);
  ctf_ext_layout_t layout;
  assert_ok(dict, ctf_ext_stored_layout(dict, &layout));
  assert_text(scratch_format("%x %u %u %zu %zu %zu %zu", layout.magic, layout.version, layout.flags,
                             layout.functions, layout.types, layout.strings, layout.strings_size),
              "cff1 2 1 26 84 936 432");
  const byte_span plain = fixture_bytes("illumos-core.ctf");
  ck_assert_uint_eq(layout.header_size + layout.body_size, plain.size);
  ck_assert_mem_eq(layout.body, plain.data + layout.header_size, layout.body_size);

  ctf_ext_entry_t entries[9] = {[8] = {.symbol = 99}};
  ck_assert_int_eq(ctf_ext_stored_entries(dict, 0, entries, 8), 9);
  assert_text(scratch_format("%lu %s %lu", entries[7].type, entries[7].name, entries[7].symbol),
              "0 bare_obj 20");
  ck_assert_uint_eq(entries[8].symbol, 99);
  assert_fails(dict, ctf_ext_stored_entries(dict, 0, NULL, 1), EINVAL);
}

TEST(what_is_no_image_or_has_no_file_is_refused) {
  const byte_span raw = fixture_bytes("illumos-core.ctf"), image = fixture_bytes("illumos-core.so");
  const struct {
    byte_span bytes;
    int from;
    int code;
  } wrong[] = {{raw, CTF_EXT_FROM_ANY, ECTF_FMT},
               {{image.data, image.size - 1}, CTF_EXT_FROM_ANY, ECTF_FMT},
               {image, CTF_EXT_FROM_BTF, ECTF_NOCTFDATA},
               {image, 9, EINVAL},
               {{NULL, 0}, CTF_EXT_FROM_ANY, EINVAL}};
  for (size_t at = 0; at < COUNT_OF(wrong); at++) {
    int error = 0;
    ck_assert_ptr_null(ctf_ext_open_image(wrong[at].bytes.data, wrong[at].bytes.size, "name",
                                          wrong[at].from, &error));
    assert_error(error, wrong[at].code);
  }
  ctf_dict_t* made = new_dict();
  assert_fails(made, ctf_ext_stored_layout(made, &(ctf_ext_layout_t){0}), ECTF_NOCTFDATA);
}
