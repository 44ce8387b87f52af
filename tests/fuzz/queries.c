/* Asks every question of a dict. */
#include "exercise.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TYPES = 96, MAX_ITEMS = 24, MAX_DUMP_ITEMS = 128, MAX_ARGS = 8 };

void require(bool holds, const char* promise) {
  if (!holds) {
    fprintf(stderr, "broken promise: %s\n", promise);
    abort();
  }
}

void require_reason(bool has_succeeded, int error) {
  require(has_succeeded || (error != 0 && error != ECTF_INTERNAL), "a refusal has a reason");
}

void touch(const char* text) {
  static volatile size_t total;
  if (text != NULL)
    total = total + strlen(text);
}

static void consume(char* text) {
  touch(text);
  free(text);
}

void drain_messages(ctf_dict_t* dict) {
  ctf_next_t* it = NULL;
  int is_warning = 0;
  int error = 0;
  for (char* text; (text = ctf_errwarning_next(dict, &it, &is_warning, &error)) != NULL;)
    consume(text);
}

static void drop(ctf_next_t** it) {
  ctf_next_destroy(ctf_next_copy(*it));
  ctf_next_destroy(*it);
  *it = NULL;
}

/* Callbacks count their calls in *count, and stop the walk after a few. */
static int on_name(const char* name, void* count) {
  touch(name);
  return ++*(int*)count % MAX_ITEMS == 0;
}

#define UNUSED __attribute__((unused))

static int on_member(const char* name, ctf_id_t type UNUSED, unsigned long at UNUSED, void* count) {
  return on_name(name, count);
}

static int on_visit(const char* name, ctf_id_t type, unsigned long at, int depth, void* count) {
  require(depth >= 0, "a depth is not negative");
  return on_member(name, type, at, count);
}

static int on_enumerator(const char* name, int value UNUSED, void* count) {
  return on_name(name, count);
}

static int on_variable(const char* name, ctf_id_t type UNUSED, void* count) {
  return on_name(name, count);
}

static int on_type(ctf_id_t type UNUSED, void* count) { return on_name(NULL, count); }

static int on_any_type(ctf_id_t type, int is_root UNUSED, void* count) {
  return on_type(type, count);
}

static int on_label(const char* name, const ctf_lblinfo_t* info, void* count) {
  return on_variable(name, info->ctb_type, count);
}

static void query_names(ctf_dict_t* dict, ctf_id_t type) {
  char* name = ctf_type_aname(dict, type);
  char buffer[12];
  const ssize_t length = ctf_type_lname(dict, type, buffer, sizeof buffer);
  if (name != NULL) {
    require(length == (ssize_t)strlen(name), "ctf_type_lname measures ctf_type_aname");
    ctf_lookup_by_name(dict, name);
  }
  free(name);
  touch(ctf_type_name(dict, type, buffer, sizeof buffer));
  touch(ctf_type_name_raw(dict, type));
  consume(ctf_type_aname_raw(dict, type));
  consume(ctf_ext_type_declaration(dict, type, type % 2 ? "x" : NULL));
}

static void query_members(ctf_dict_t* dict, ctf_id_t type) {
  ctf_next_t* it = NULL;
  const char* name = NULL;
  ctf_id_t member = 0;
  ctf_membinfo_t info;
  for (int flags = 0; flags <= CTF_MN_RECURSE; flags++) {
    for (int i = 0; i < MAX_ITEMS && ctf_member_next(dict, type, &it, &name, &member, flags) >= 0;
         i++)
      if (flags != 0)
        ctf_member_info(dict, type, name, &info);
    drop(&it);
  }
  ctf_member_info(dict, type, "absent", &info);
  int count = 0;
  ctf_member_iter(dict, type, on_member, &count);
}

static void query_enumerators(ctf_dict_t* dict, ctf_id_t type) {
  ctf_next_t* it = NULL;
  const char* name = NULL;
  int value = 0;
  for (int i = 0; i < MAX_ITEMS && (name = ctf_enum_next(dict, type, &it, &value)) != NULL; i++) {
    touch(ctf_enum_name(dict, type, value));
    ctf_enum_value(dict, type, name, &value);
    int64_t wide = 0;
    ctf_lookup_enumerator(dict, name, &wide);
    ctf_next_t* search = NULL;
    if (ctf_lookup_enumerator_next(dict, name, &search, &wide) != CTF_ERR)
      ctf_lookup_enumerator_next(dict, name, &search, &wide);
    drop(&search);
  }
  drop(&it);
  int count = 0;
  ctf_enum_iter(dict, type, on_enumerator, &count);

  ctf_ext_enum_unsigned(dict, type);
  int64_t whole = 0;
  for (int i = 0; i < MAX_ITEMS && (name = ctf_ext_enum_next(dict, type, &it, &whole)) != NULL; i++)
    ctf_ext_enum_value(dict, type, name, &whole);
  drop(&it);
}

/* What can be asked of a type and of an annotation alike. */
static void query_details(ctf_dict_t* dict, ctf_id_t id) {
  const ctf_id_t file_id = ctf_ext_type_file_id(dict, id);
  if (file_id != 0 && file_id != CTF_ERR)
    ctf_ext_lookup_by_file_id(dict, file_id);
  consume(ctf_ext_annotated_declaration(dict, id, id % 2 ? "x" : NULL));
  const char* names[MAX_ARGS] = {NULL};
  ctf_ext_func_arg_names(dict, id, MAX_ARGS, names);
  for (int i = 0; i < MAX_ARGS; i++)
    touch(names[i]);

  ctf_next_t* it = NULL;
  ctf_ext_tag_t tag;
  const char* text = NULL;
  for (int i = 0; i < MAX_ITEMS && (text = ctf_ext_tag_next(dict, id, &it, &tag)) != NULL; i++)
    consume(ctf_ext_tag_attribute(dict, text, &tag));
  drop(&it);
}

static void query_annotation(ctf_dict_t* dict, ctf_id_t id) {
  ctf_ext_annotation_t info;
  require(ctf_ext_annotation_info(dict, id, &info) == 0, "an annotation that is listed is there");
  touch(info.name);
  require(ctf_ext_lookup_by_kind(dict, info.kind, info.name) <= id,
          "an annotation is found by its name, unless an earlier one is");
  ctf_ext_type_linkage(dict, id);
  ctf_type_size(dict, info.type);
  ctf_lookup_by_name(dict, info.name);
  ctf_next_t* it = NULL;
  size_t size = 0;
  size_t offset = 0;
  for (int i = 0; i < MAX_ITEMS; i++)
    if (ctf_ext_datasec_var_next(dict, id, &it, &size, &offset) == CTF_ERR)
      break;
  drop(&it);
  query_type(dict, id);
}

void query_type(ctf_dict_t* dict, ctf_id_t type) {
  ctf_type_kind(dict, type);
  ctf_type_kind_forwarded(dict, type);
  ctf_ext_type_kind_unsliced(dict, type);
  ctf_ext_extent_t extent;
  ctf_ext_type_extent(dict, type, &extent);
  ctf_ext_name_is_missing(ctf_type_name_raw(dict, type));
  ctf_type_pointer(dict, type);
  ctf_type_size(dict, type);
  ctf_type_align(dict, type);
  ctf_type_isparent(dict, type);
  ctf_type_ischild(dict, type);
  ctf_type_cmp(dict, type, dict, ctf_type_reference(dict, type));
  ctf_type_compat(dict, type, dict, type - 1);
  query_names(dict, type);
  query_details(dict, type);
  survey_type(dict, type);

  ctf_encoding_t encoding;
  ctf_arinfo_t array;
  ctf_funcinfo_t function;
  ctf_id_t args[MAX_ARGS];
  ctf_type_encoding(dict, type, &encoding);
  ctf_array_info(dict, type, &array);
  ctf_ext_array_bounds(dict, type, &array, 1);
  ctf_func_type_info(dict, type, &function);
  ctf_func_type_args(dict, type, MAX_ARGS, args);
  ctf_member_count(dict, type);
  int count = 0;
  ctf_type_visit(dict, type, on_visit, &count);

  /* A refusal costs an exception's time and reaches nothing new, so few types get the wrong walk.
   */
  const int kind = ctf_type_kind(dict, ctf_type_resolve(dict, type));
  if (kind == CTF_K_STRUCT || kind == CTF_K_UNION || type % 8 == 0)
    query_members(dict, type);
  if (kind == CTF_K_ENUM || kind == CTF_K_SLICE || type % 8 == 1)
    query_enumerators(dict, type);
  require(ctf_errno(dict) != ECTF_INTERNAL, "no query meets an internal error");
}

static void query_symbols(ctf_dict_t* dict) {
  ctf_next_t* it = NULL;
  const char* name = NULL;
  for (int functions = 0; functions < 2; functions++) {
    for (int i = 0; i < MAX_ITEMS && ctf_symbol_next(dict, &it, &name, functions) != CTF_ERR; i++)
      ctf_type_kind(dict, ctf_lookup_by_symbol_name(dict, name));
    drop(&it);
  }
  ctf_lookup_by_symbol_name(dict, "absent");
  for (unsigned long index = 0; index < 2 * MAX_ITEMS; index++) {
    ctf_funcinfo_t function;
    ctf_id_t args[MAX_ARGS];
    ctf_lookup_by_symbol(dict, index);
    if (ctf_func_info(dict, index, &function) == 0)
      ctf_func_args(dict, index, MAX_ARGS, args);
  }
  for (int i = 0; i < MAX_ITEMS && ctf_variable_next(dict, &it, &name) != CTF_ERR; i++)
    ctf_lookup_variable(dict, name);
  drop(&it);
  int count = 0;
  ctf_variable_iter(dict, on_variable, &count);
}

static void query_header(ctf_dict_t* dict) {
  touch(ctf_parent_name(dict));
  touch(ctf_cuname(dict));
  touch(ctf_ext_parent_label(dict));
  touch(ctf_getdatasect(dict).cts_name);
  touch(ctf_getsymsect(dict).cts_name);
  touch(ctf_getstrsect(dict).cts_name);
  ctf_getmodel(dict);
  ctf_ext_dialect(dict);
  ctf_ext_version(dict);
  ctf_ext_byte_order(dict);
  require(ctf_ext_format_info(ctf_ext_format(dict))->dialect == ctf_ext_dialect(dict),
          "a dict's format is of its dialect");
  ctf_ext_is_compressed(dict);
  ctf_ext_model_is_known(dict);
  ctf_ext_parent_is_outline(dict);

  ctf_lblinfo_t label;
  const char* name = ctf_label_topmost(dict);
  ctf_label_info(dict, name != NULL ? name : "absent", &label);
  int count = 0;
  ctf_label_iter(dict, on_label, &count);
  ctf_next_t* it = NULL;
  for (int i = 0; i < MAX_ITEMS && ctf_label_next(dict, &it, &name) >= 0; i++)
    touch(name);
  drop(&it);
}

void query_dict(ctf_dict_t* dict) {
  query_header(dict);
  query_symbols(dict);
  ctf_next_t* it = NULL;
  ctf_id_t type = 0;
  ctf_id_t last = 0;
  for (int i = 0; i < MAX_TYPES && (type = ctf_type_next(dict, &it, NULL, 1)) != CTF_ERR; i++)
    query_type(dict, last = type);
  drop(&it);
  for (int i = 0; i < MAX_TYPES && (type = ctf_ext_type_kind_next(dict, &it, 0)) != CTF_ERR; i++)
    query_annotation(dict, type);
  drop(&it);
  query_type(dict, 0);
  query_type(dict, last + 1);
  int count = 0;
  ctf_type_iter(dict, on_type, &count);
  ctf_type_iter_all(dict, on_any_type, &count);
}

static char* decorate(ctf_sect_names_t section, char* line, void* argument UNUSED) {
  return section % 2 ? strdup(line) : line;
}

void dump_dict(ctf_dict_t* dict) {
  for (int section = CTF_SECT_HEADER; section <= CTF_SECT_STR; section++) {
    ctf_dump_state_t* state = NULL;
    char* item = NULL;
    for (int i = 0; i < MAX_DUMP_ITEMS &&
                    (item = ctf_dump(dict, &state, section, i % 2 ? decorate : NULL, NULL)) != NULL;
         i++)
      consume(item);
    /* Changing the section is the only way to end a dump early. */
    if (state != NULL)
      free(ctf_dump(dict, &state, section == 0, NULL, NULL));
    require(state == NULL, "a dump that has ended has no state");
  }
}
