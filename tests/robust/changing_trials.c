/* Adding, undoing, writing, merging and linking with failing allocations. */
#include "trials.h"

enum { EDITED = MAIN_SCENES | 1 << CREATED, ADDED_TYPES = 1 << CREATED | 1 << CREATED_CHILD };

static const ctf_encoding_t word = {CTF_INT_SIGNED, 0, 32};

/* ---- Adding ---- */

#define ADDITION(function, where, ...)                                                             \
  TRIAL(only_##function, where) { TRY(function, __VA_ARGS__); }

ADDITION(ctf_add_integer, EDITED, ROOT, "added", &word)
ADDITION(ctf_add_float, EDITED, ROOT, "added", &(ctf_encoding_t){CTF_FP_SINGLE, 0, 32})
ADDITION(ctf_add_slice, EDITED, NONROOT, t->type, BITS(3))
ADDITION(ctf_add_pointer, EDITED, ROOT, t->scene.ids[WIDE_STRUCT])
ADDITION(ctf_add_const, EDITED, ROOT, t->type)
ADDITION(ctf_add_volatile, EDITED, ROOT, t->type)
ADDITION(ctf_add_restrict, EDITED, ROOT, t->scene.ids[MANY_STARS])
ADDITION(ctf_add_typedef, EDITED, ROOT, "added", t->type)
ADDITION(ctf_add_array, EDITED, ROOT, &(ctf_arinfo_t){t->type, t->scene.integer, 3})
ADDITION(ctf_add_function, EDITED, ROOT, &(ctf_funcinfo_t){t->type, 1, CTF_FUNC_VARARG}, &t->type)
ADDITION(ctf_add_forward, EDITED, ROOT, "added", CTF_K_UNION)
ADDITION(ctf_add_unknown, EDITED, ROOT, "added")
ADDITION(ctf_add_struct, EDITED, NONROOT, "added")
ADDITION(ctf_add_struct_sized, EDITED, ROOT, "opaque", 8)
ADDITION(ctf_add_union, EDITED, ROOT, "added")
ADDITION(ctf_add_union_sized, EDITED, ROOT, NULL, 8)
ADDITION(ctf_add_enum, EDITED, ROOT, "added")
ADDITION(ctf_add_enum_encoded, EDITED, ROOT, "added", BITS(2))
ADDITION(ctf_add_variable, EDITED, "added", t->type)
ADDITION(ctf_add_objt_sym, ANY_SCENE, "added", t->type)
ADDITION(ctf_add_func_sym, ANY_SCENE, "added", t->scene.ids[CALLBACK])
ADDITION(ctf_cuname_set, EDITED, "a name that is too long to be kept inside a string")
ADDITION(ctf_parent_name_set, EDITED, "a name that is too long to be kept inside a string")
ADDITION(ctf_dict_set_flag, EDITED, CTF_STRICT_NO_DUP_ENUMERATORS, 1)
ADDITION(ctf_setmodel, ONE_SCENE, CTF_MODEL_ILP32)

/* Through the child, these change its parent. */
ADDITION(ctf_add_member, ADDED_TYPES, t->scene.ids[WIDE_STRUCT], "added", t->type)
ADDITION(ctf_add_member_offset, ADDED_TYPES, t->scene.ids[WIDE_STRUCT], "added", t->type, 1UL << 31)
ADDITION(ctf_add_member_encoded, ADDED_TYPES, t->scene.ids[WIDE_STRUCT], "added", t->scene.integer,
         AUTOMATIC, *BITS(3))
ADDITION(ctf_add_enumerator, ADDED_TYPES, t->scene.ids[WIDE_ENUM], "added", 1)

TRIAL(copying, 1 << CREATED_CHILD | 1 << SUN_PARENT | EACH_SUBJECT) {
  TRY(ctf_add_type, t->scene.other, t->scene.other_ids[t->subject]);
}

TRIAL(creating_a_child, ONE_SCENE | 1 << SUN_PARENT) {
  ctf_dict_t* parent = t->dict;
  t->dict = t->scene.dict = TRY_OPEN(ctf_create);
  ctf_dict_close(t->scene.other);
  t->scene.other = parent;
  ctf_setmodel(t->dict, ctf_getmodel(parent));
  TRY(ctf_import, parent);
  TRY(ctf_add_type, parent, t->type);
}

/* Enough of everything for the tables to grow, with the indexes built or not. */
static void build(trial* t, bool is_indexed) {
  const ctf_id_t forward = TRY(ctf_add_forward, ROOT, "added", CTF_K_STRUCT);
  const ctf_id_t choice = TRY(ctf_add_enum, NONROOT, "added");
  const ctf_id_t array = TRY(ctf_add_array, ROOT, &(ctf_arinfo_t){t->type, t->scene.integer, 3});
  if (is_indexed)
    survey_answers(t->notes, t->dict, scene_names);
  TRY(ctf_set_array, array, &(ctf_arinfo_t){choice, t->scene.integer, 5});
  TRY(ctf_add_struct, ROOT, "added");
  TRY(ctf_add_member_encoded, forward, "bits", t->scene.integer, 0, *BITS(3));
  for (int i = 0; i < 10; i++) {
    const char name[] = {'n', (char)('0' + i), 0};
    const ctf_id_t alias = TRY(ctf_add_typedef, i % 2, name, t->type);
    TRY(ctf_add_pointer, ROOT, alias);
    TRY(ctf_add_member, forward, name, array);
    TRY(ctf_add_enumerator, choice, name, i);
    TRY(ctf_add_variable, name, forward);
  }
}

TRIAL(building_without_indexes, 1 << SUN_CHILD | 1 << CREATED_CHILD) { build(t, false); }
TRIAL(building_with_indexes, ONE_SCENE | 1 << SUN_PARENT) { build(t, true); }

/* ---- Undoing ---- */

static void add_something(trial* t) {
  ctf_add_pointer(t->dict, ROOT, ctf_add_struct(t->dict, ROOT, "added"));
  ctf_add_enumerator(t->dict, ctf_add_enum(t->dict, ROOT, "added"), "added", 1);
  ctf_add_objt_sym(t->dict, "added", t->type);
}

/* A snapshot that lacked memory says so in ctf_errno. */
TRIAL(rolling_back, EDITED | 1 << BTF_MODULE) {
  const ctf_snapshot_id_t mark =
      TRY_WITH(ctf_errno(t->dict) == ENOMEM ? ENOMEM : 0, ctf_snapshot, t->dict);
  add_something(t);
  TRY(ctf_rollback, mark);
}

TRIAL(discarding, EDITED) {
  TRY(ctf_update);
  add_something(t);
  TRY(ctf_discard);
}

TRIAL(discarding_nothing, ONE_SCENE) { TRY(ctf_discard); }

/* ---- Writing ---- */

#define TRY_BYTES(function, ...)                                                                   \
  survey_bytes(t->notes, t->dict, TRY_POINTER(function, __VA_ARGS__), &size)

TRIAL(writing_to_memory, EDITED | 1 << GNU_BY_POSITION | 1 << BTF_BASE) {
  size_t size = 0;
  add_something(t);
  TRY_BYTES(ctf_write_mem, &size, 0);
}

#define WRITING(function)                                                                          \
  TRIAL(only_##function, ONE_SCENE) {                                                              \
    add_something(t);                                                                              \
    TRY(function, t->fd);                                                                          \
  }

WRITING(ctf_write)
WRITING(ctf_compress_write)

/* zlib keeps a stream's failure, so its own buffers are made first. */
TRIAL(only_ctf_gzwrite, ONE_SCENE) {
  add_something(t);
  t->stream = gzopen(t->path, "w");
  gzputc(t->stream, 0);
  TRY(ctf_gzwrite, t->stream);
}

TRIAL(writing_an_archive, ONE_SCENE | 1 << CREATED_CHILD) {
  ctf_dict_t* dicts[] = {t->dict, t->scene.other};
  const char* names[] = {"one", "other"};
  add_something(t);
  noted(t, TRY_WITH(result, ctf_arc_write_fd, t->fd, dicts, 2, names, NEVER_COMPRESS));
}

TRIAL(writing_an_archive_by_name, ONE_SCENE) {
  add_something(t);
  noted(t, TRY_WITH(result, ctf_arc_write, t->path, &t->dict, 1, (const char*[]){"one"}, 0));
}

TRIAL(replacing_a_file, ONE_SCENE) {
  noted(t, TRY_WITH(result, ctf_ext_replace_file, t->path, "new", 3, -1));
}

static void convert(trial* t, ctf_ext_write_options_t options) {
  size_t size = 0;
  options.size = sizeof options;
  TRY_BYTES(ctf_ext_write, &options, &size);
}

TRIAL(converting_to_gnu, 1 << SUN_CHILD | 1 << GNU_BY_POSITION | 1 << BTF_MODULE) {
  convert(t, (ctf_ext_write_options_t){.byte_order = CTF_EXT_ORDER_BIG});
}

/* It warns of what it drops. */
TRIAL(converting_to_sun, ONE_SCENE | 1 << ARCHIVE_CHILD | 1 << FREEBSD_PARENT) {
  convert(t, (ctf_ext_write_options_t){.format = CTF_EXT_FORMAT_SUN_V2,
                                       .labels = &(ctf_ext_label_t){"label", 0},
                                       .label_count = 1});
}

TRIAL(uniquifying, 1 << SUN_PARENT) {
  convert(t, (ctf_ext_write_options_t){.format = CTF_EXT_FORMAT_FREEBSD_V3,
                                       .compress = 1,
                                       .parent = t->scene.other,
                                       .parent_name = "parent"});
}

TRIAL(appending_to_a_parent, 1 << SUN_PARENT) {
  convert(t, (ctf_ext_write_options_t){.format = CTF_EXT_FORMAT_SUN_V2,
                                       .symbols = t->scene.symbols,
                                       .strings = t->scene.strings,
                                       .parent = t->scene.other,
                                       .flags = CTF_EXT_WRITE_APPEND});
}

TRIAL(converting_as_suns_tools_do, ONE_SCENE) {
  const ctf_ext_member_t member = {t->scene.ids[WIDE_STRUCT], "extra", t->scene.integer, 0};
  convert(t, (ctf_ext_write_options_t){.format = CTF_EXT_FORMAT_SUN_V2,
                                       .flags = CTF_EXT_WRITE_LEAN | CTF_EXT_WRITE_EMPTY_ENUMS |
                                                CTF_EXT_WRITE_CUT_ENUMS,
                                       .extra_member = &member});
}

/* ---- Merging ---- */

TRIAL(merging, MAIN_SCENES | 1 << BTF_MODULE) {
  ctf_dict_t* source = t->dict;
  ctf_setmodel(t->scene.other, ctf_getmodel(source));
  t->output = TRY_OPEN(ctf_ext_merge, (ctf_dict_t*[]){source, t->scene.other}, 2);
  ck_assert_ptr_nonnull(t->output);
  t->dict = t->output;
  TRY(ctf_ext_merged_type, source, 1);
  t->dict = source;
}

static void combine(trial* t, int form) {
  ctf_ext_program_t program = *t->scene.program;
  program.form = form;
  t->input = TRY_OPEN(ctf_ext_arc_combine, &program);
  ctf_next_t* next = NULL;
  for (ctf_dict_t* dict; (dict = ctf_archive_next(t->input, &next, NULL, 0, NULL)) != NULL;) {
    const ctf_ext_write_options_t options = {.size = sizeof options,
                                             .format = ctf_ext_format(dict)};
    size_t size = 0;
    survey_answers(t->notes, dict, scene_names);
    survey_bytes(t->notes, dict, ctf_ext_write(dict, &options, &size), &size);
    ctf_dict_close(dict);
  }
}

TRIAL(combining_with_annotations, ONE_SCENE) { combine(t, CTF_EXT_COMBINE_ANNOTATED); }
TRIAL(combining_into_one_dict, ONE_SCENE) { combine(t, CTF_EXT_COMBINE_MERGED); }
TRIAL(combining_into_a_parent_and_children, ONE_SCENE) { combine(t, CTF_EXT_COMBINE_LINKED); }

TRIAL(queueing_messages, ONE_SCENE) {
  TRY_SURE(ctf_ext_queue_message, t->dict, 1, "for the dict");
  TRY_SURE(ctf_ext_queue_message, NULL, 0, "for the openers");
}

/* ---- Linking ---- */

static const char other_name[] = "the input whose name is too long to be kept inside a string";

static void start_link(trial* t) {
  t->dict = t->output = ctf_create(NULL);
  ctf_setmodel(t->output, CTF_MODEL_LP64);
  ctf_link_add_ctf(t->output, ctf_open(t->scene.other_path, NULL, NULL), other_name);
}

static void add_inputs(trial* t) {
  start_link(t);
  ctf_link_add_ctf(t->output, NULL, t->scene.path);
}

/* The archive stays the caller's until the call succeeds. */
TRIAL(adding_inputs, ONE_SCENE) {
  start_link(t);
  t->input = ctf_open(t->scene.path, NULL, NULL);
  if (TRY(ctf_link_add_ctf, t->input, other_name) == 0)
    t->input = NULL;
  TRY(ctf_link_add_ctf, NULL, t->scene.path);
}

TRIAL(mapping_inputs, ONE_SCENE) {
  add_inputs(t);
  TRY(ctf_link_add_cu_mapping, other_name, "a child whose name is as long as its input's");
  TRY(ctf_link_add_cu_mapping, t->scene.path, "a child whose name is as long as its input's");
  TRY(ctf_link_add_cu_mapping, other_name, "another child, which replaces the first");
  TRY(ctf_link_add_cu_mapping, "absent", "a child that will have no types");
}

TRIAL(linking_inputs, 1 << ARCHIVE_CHILD | 1 << SUN_CHILD | 1 << BTF_BASE) {
  add_inputs(t);
  ctf_add_struct(t->output, ROOT, "added");
  TRY(ctf_link, t->scene.kind == SUN_CHILD ? CTF_LINK_SHARE_DUPLICATED : 0);
}

TRIAL(linking_a_selection, ONE_SCENE) {
  static const ctf_ext_selection_t exported = {.size = sizeof exported, .exported = 1};
  add_inputs(t);
  TRY(ctf_ext_link_set_selection, &exported);
  TRY(ctf_link, 0);
}

TRIAL(linking_for_a_symbol_table, ONE_SCENE) {
  add_inputs(t);
  TRY(ctf_ext_link_set_symbols, t->scene.symbols, t->scene.strings, CTF_EXT_ORDER_HOST);
  TRY(ctf_link, KEEP_SYMBOLS);
}

/* Each call gives the strings from the first. */
static const char* next_string(uint32_t* offset, void* position) {
  static const char* const strings[] = {"object", "function", "alias", "wide", "m7", NULL};
  const int index = (*(int*)position)++;
  *offset = 1 + 16 * index;
  return strings[index];
}

TRIAL(reporting_strings, ONE_SCENE) {
  add_inputs(t);
  ctf_link(t->output, 0);
  TRY(ctf_link_add_strtab, next_string, &(int){0});
}

static int drop_variable(ctf_dict_t* input, const char* name, ctf_id_t type, void* unused) {
  (void)input, (void)type, (void)unused;
  return strcmp(name, "head") == 0;
}

static char* keep_name(ctf_dict_t* member, const char* name, void* unused) {
  (void)member, (void)name, (void)unused;
  return NULL;
}

TRIAL(reporting_symbols_and_writing, ONE_SCENE) {
  add_inputs(t);
  TRY(ctf_link_set_variable_filter, drop_variable, NULL);
  TRY_SURE(ctf_link_set_memb_name_changer, t->output, keep_name, NULL);
  ctf_link(t->output, 0);
  ctf_link_add_strtab(t->output, next_string, &(int){0});
  TRY(ctf_link_add_linker_symbol, &(ctf_link_sym_t){"function", 0, 0, 2, 1, STT_FUNC, 16});
  TRY(ctf_link_add_linker_symbol, &(ctf_link_sym_t){NULL, 1, 1, 1, 1, STT_OBJECT, 16});
  TRY(ctf_link_shuffle_syms);
  size_t size = 0;
  TRY_BYTES(ctf_link_write, &size, NEVER_COMPRESS);
}
