/* Labels, which mark ranges of type IDs. */
#include "testing.h"

static ctf_dict_t* labelled(raw_dict* raw) {
  raw_label(raw, "release-2", raw_int(raw, "int", 4));
  raw_label(raw, "release-10", raw_pointer(raw, 1));
  return open_raw(raw);
}

static int note_label(const char* name, const ctf_lblinfo_t* label, void* listing) {
  listing_add(listing, scratch_format("%s:%lx", name, label->ctb_type));
  return 0;
}

TEST_EACH(labels_are_read_in_every_format, 16) {
  ctf_dict_t* dict = labelled(raw_new_as(raw_format_at(row)));
  raw_buffer listing = {0};
  ctf_lblinfo_t label;
  assert_text(ctf_label_topmost(dict), "release-10");
  ck_assert_int_eq(ctf_label_info(dict, "release-2", &label), 0);
  assert_id(label.ctb_type, 1);
  assert_fails(dict, ctf_label_info(dict, "release", &label), ECTF_NOLABEL);
  ck_assert_int_eq(ctf_label_iter(dict, note_label, &listing), 0);
  assert_text(listing_text(&listing), "release-2:1 release-10:2");
}

TEST(a_dict_without_labels_says_so) {
  ctf_dict_t* dict = open_raw(raw_new());
  raw_buffer listing = {0};
  ctf_lblinfo_t label;
  assert_null(dict, ctf_label_topmost(dict), ECTF_NOLABELDATA);
  assert_fails(dict, ctf_label_info(dict, "any", &label), ECTF_NOLABELDATA);
  assert_fails(dict, ctf_label_iter(dict, note_label, &listing), ECTF_NOLABELDATA);
}

TEST(the_declared_label_iterator_exists) {
  ctf_dict_t* dict = labelled(raw_new());
  raw_buffer listing = {0};
  ctf_next_t* next = NULL;
  const char* name = NULL;
  while (ctf_label_next(dict, &next, &name) != -1)
    listing_add(&listing, name);
  assert_error(ctf_errno(dict), ECTF_NEXT_END);
  ck_assert_ptr_null(next);
  assert_text(listing_text(&listing), "release-2 release-10");
}
