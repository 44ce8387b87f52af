/* Definitions, values, searches and comparisons with failing allocations. */
#include "trials.h"

static void note_and_free(trial* t, char* text) {
  noted_text(t, text);
  free(text);
}

static ctf_ext_selection_t selection_of(ctf_dict_t* const* dicts, size_t count, size_t names) {
  static const char* const wanted[] = {"struct s"};
  return (ctf_ext_selection_t){.size = sizeof(ctf_ext_selection_t),
                               .dicts = dicts,
                               .dict_count = count,
                               .names = wanted,
                               .name_count = names};
}

TRIAL(defining_a_type, ONE_SCENE | EACH_SUBJECT) {
  note_and_free(t, TRY_POINTER(ctf_ext_type_definition, t->type, NULL, NULL));
}

TRIAL(reading_a_value, ONE_SCENE) {
  static const char data[4096];
  const ctf_id_t type = t->scene.ids[WIDE_STRUCT];
  ctf_ext_field_t first;
  ctf_ext_place_t place;
  ctf_ext_scalar_t scalar;
  ck_assert_int_gt(TRY(ctf_ext_type_fields, type, &first, 1, NULL), 0);
  TRY(ctf_ext_path_place, type, first.name, &place);
  TRY(ctf_ext_read_scalar, &place, data, sizeof data, 0, &scalar);
  TRY(ctf_ext_path_place, type, NULL, &place);
  note_and_free(t, TRY_POINTER(ctf_ext_format_value, &place, data, sizeof data, NULL));
}

TRIAL(making_a_header, ONE_SCENE | 1 << BTF_MODULE) {
  const ctf_ext_selection_t all = selection_of(&t->dict, 1, 0);
  note_and_free(t, TRY_OPEN(ctf_ext_header, &all, NULL));
}

static int note_item(const ctf_ext_item_t* item, void* sum) {
  *(long*)sum = (long)crc32(0, (const void*)item->declaration, strlen(item->declaration));
  return 0;
}

static int note_cause(const ctf_ext_cause_t* cause, void* sum) {
  *(long*)sum = (long)(cause->change_count + cause->reach);
  return 0;
}

TRIAL(searching_and_comparing, ONE_SCENE) {
  const ctf_ext_selection_t one = selection_of(&t->dict, 1, 1);
  const ctf_ext_selection_t other = selection_of(&t->scene.other, 1, 1);
  long sum = 0;
  noted(t, TRY_WITH(t->error, ctf_ext_search, &one, NULL, note_item, &sum, &t->error));
  noted(t, sum);
  noted(t, TRY_WITH(t->error, ctf_ext_diff, &one, &other, NULL, note_cause, &sum, &t->error));
  noted(t, sum);
}

TRIAL(merging_a_selection, ONE_SCENE) {
  const ctf_ext_selection_t part = selection_of(&t->dict, 1, 1);
  t->output = TRY_OPEN(ctf_ext_merge_selection, &part);
  ck_assert_ptr_nonnull(t->output);
}
