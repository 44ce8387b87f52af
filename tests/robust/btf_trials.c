/* BTF with failing allocations. Its details are decoded at their first use, so each call that reads
   them has a trial of its own. */
#include <fcntl.h>
#include <unistd.h>

#include "btf_samples.h"
#include "trials.h"

enum {
  SPLIT_SCENES = 1 << BTF_MODULE | 1 << BTF_DISTILLED,
  BTF_SCENES = 1 << BTF_BASE | SPLIT_SCENES
};

/* ---- Opening and importing ---- */

TRIAL(choosing_btf, 1 << BTF_BASE) {
  static int fd = -1;
  if (fd >= 0)
    close(fd);
  fd = open(t->scene.path, O_RDONLY);
  ctf_close(TRY_OPEN(ctf_ext_open, t->scene.path, CTF_EXT_FROM_BTF));
  t->input = TRY_OPEN(ctf_ext_fdopen, fd, NULL, CTF_EXT_FROM_BTF);
  noted(t, (long)ctf_archive_count(t->input));
}

TRIAL(importing_a_base, SPLIT_SCENES) {
  TRY(ctf_import, NULL);
  TRY(ctf_import, t->scene.base);
}

/* The indexes are built, and must serve on if the import fails. */
TRIAL(changing_the_base, SPLIT_SCENES) {
  survey_answers(t->notes, t->dict, scene_names);
  ctf_dict_close(t->scene.base);
  t->scene.base = ctf_bufopen(&t->scene.base_data, NULL, NULL, NULL);
  TRY(ctf_import, t->scene.base);
}

TRIAL(refusing_a_base, 1 << BTF_MODULE) { TRY(ctf_import, t->scene.other); }

/* ---- Details ---- */

/* The module's base is the sample kernel, whose IDs are known without a lookup. */
#define DETAIL(function, ...)                                                                      \
  TRIAL(only_##function, 1 << BTF_MODULE) { TRY(function, ##__VA_ARGS__); }

DETAIL(ctf_ext_type_file_id, CHILD_ID(1))
DETAIL(ctf_ext_lookup_by_file_id, KERNEL_RECORDS + 1)
DETAIL(ctf_ext_parent_is_outline)
DETAIL(ctf_ext_lookup_by_kind, CTF_EXT_K_FUNC_LINKAGE, "walk")
DETAIL(ctf_ext_type_linkage, K_WALK)
DETAIL(ctf_ext_enum_unsigned, K_WIDE)

TRIAL(only_ctf_ext_annotation_info, 1 << BTF_MODULE) {
  ctf_ext_annotation_t info;
  TRY(ctf_ext_annotation_info, K_HEAD, &info);
  noted_text(t, info.name);
}

TRIAL(only_ctf_ext_func_arg_names, 1 << BTF_MODULE) {
  const char* name = NULL;
  TRY(ctf_ext_func_arg_names, K_PROTOTYPE, 1, &name);
  noted_text(t, name);
}

TRIAL(only_ctf_ext_enum_value, 1 << BTF_MODULE) {
  int64_t value = 0;
  TRY(ctf_ext_enum_value, K_WIDE, "HUGE", &value);
  NOTE_BYTES(value);
}

static void note_owned(trial* t, char* text) {
  noted_text(t, text);
  free(text);
}

TRIAL(only_ctf_ext_annotated_declaration, 1 << BTF_MODULE) {
  note_owned(t, TRY_POINTER(ctf_ext_annotated_declaration, K_WALK, "walk"));
}

TRIAL(only_ctf_ext_tag_attribute, 1 << BTF_MODULE) {
  note_owned(
      t, TRY_POINTER(ctf_ext_tag_attribute, "user", &(ctf_ext_tag_t){CTF_EXT_K_TYPE_TAG, -1, 0}));
}

TRIAL(stepping_through_annotations, BTF_SCENES) {
  while (TRY(ctf_ext_type_kind_next, &t->next, CTF_EXT_K_VAR) != -1)
    continue;
}

TRIAL(stepping_through_entries, 1 << BTF_MODULE) {
  while (TRY(ctf_ext_datasec_var_next, K_DATA, &t->next, NULL, NULL) != -1)
    continue;
}

TRIAL(stepping_through_tags, 1 << BTF_MODULE) {
  while (TRY_TEXT(ctf_ext_tag_next, K_NODE, &t->next, NULL))
    continue;
}

TRIAL(stepping_through_whole_enumerators, 1 << BTF_MODULE) {
  while (TRY_TEXT(ctf_ext_enum_next, K_WIDE, &t->next, NULL))
    continue;
}

/* ---- Writing ---- */

static void write_btf(trial* t, int kernel, ctf_dict_t* base) {
  const ctf_ext_write_options_t options = {
      .size = sizeof options, .format = CTF_EXT_FORMAT_BTF, .parent = base, .kernel = kernel};
  size_t size = 0;
  survey_bytes(t->notes, t->dict, TRY_POINTER(ctf_ext_write, &options, &size), &size);
}

TRIAL(writing_btf_back, 1 << BTF_DISTILLED) { write_btf(t, CTF_EXT_KERNEL_DEFAULT, NULL); }

TRIAL(writing_additions_to_btf, 1 << BTF_MODULE) {
  ctf_add_variable(t->dict, "added", ctf_add_pointer(t->dict, ROOT, t->type));
  write_btf(t, CTF_EXT_KERNEL_DEFAULT, NULL);
}

TRIAL(fitting_to_a_kernel, ONE_SCENE | 1 << BTF_BASE) { write_btf(t, CTF_EXT_KERNEL_FIT, NULL); }

TRIAL(splitting_btf, 1 << BTF_BASE) {
  t->scene.base = ctf_bufopen(&t->scene.base_data, NULL, NULL, NULL);
  write_btf(t, CTF_EXT_KERNEL_DEFAULT, t->scene.base);
}
