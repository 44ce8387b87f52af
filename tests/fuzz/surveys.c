/* Lays out, prints, searches, reduces and compares what a target opened. */
#include "exercise.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_FIELDS = 4, MAX_VISITS = 64 };

static void consume_text(char* text) {
  for (const char* at = text; at != NULL && *at != '\0'; at++)
    require(*at == '\n' || (*at >= ' ' && *at <= '~'), "source and values are printable ASCII");
  free(text);
}

static void read_place(ctf_dict_t* dict, ctf_id_t type, const char* path) {
  ctf_ext_place_t place;
  if (ctf_ext_path_place(dict, type, path, &place) != 0 || place.bit_offset + place.bits > 4096)
    return;
  /* It is of the exact size, so that a sanitizer sees any read beyond it. */
  const size_t size = (place.bit_offset + place.bits + 7) / 8;
  unsigned char* data = malloc(size + (size == 0));
  for (size_t at = 0; at < size; at++)
    data[at] = (unsigned char)(at * 37 + type * 101);
  const ctf_ext_value_options_t options = {sizeof options, (type % 8 * 4) | type % 3, 6, 4};
  ctf_ext_scalar_t scalar;
  ctf_ext_read_scalar(dict, &place, data, size, 0, &scalar);
  consume_text(ctf_ext_format_value(dict, &place, data, size, &options));
  free(data);
}

void survey_type(ctf_dict_t* dict, ctf_id_t type) {
  const ctf_ext_source_options_t options = {sizeof options, 0, 8, NULL};
  consume_text(ctf_ext_type_definition(dict, type, type % 4 == 0 ? "x" : NULL, &options));
  read_place(dict, type, ctf_type_kind(dict, type) == CTF_K_ARRAY && type % 2 ? "[0]" : NULL);
  ctf_ext_field_t fields[MAX_FIELDS];
  const int count = ctf_ext_type_fields(dict, type, fields, MAX_FIELDS, NULL);
  if (count > 0)
    read_place(dict, type, fields[(count - 1) % MAX_FIELDS].name);
}

static void touch_all(const char* const* texts, size_t count) {
  for (size_t at = 0; at < count; at++)
    touch(texts[at]);
}

static int on_item(const ctf_ext_item_t* item, void* count) {
  touch(item->name);
  touch(item->declaration);
  touch_all(item->members, item->member_count);
  touch_all(item->files, item->file_count);
  return ++*(int*)count >= MAX_VISITS;
}

static int on_cause(const ctf_ext_cause_t* cause, void* count) {
  touch(cause->name);
  touch_all(cause->holders, cause->holder_count);
  touch_all(cause->symbols, cause->symbol_count);
  for (size_t at = 0; at < cause->change_count; at++)
    touch(cause->changes[at].text);
  return ++*(int*)count >= MAX_VISITS;
}

ctf_dict_t* survey_dicts(ctf_dict_t* dict, ctf_dict_t* other, unsigned choices) {
  ctf_dict_t* const both[] = {dict, other};
  const char* const pattern = "[a-n]*";
  const ctf_ext_selection_t first = {.size = sizeof first,
                                     .dicts = both,
                                     .dict_count = choices & COMPRESS ? 2 : 1,
                                     .names = &pattern,
                                     .name_count = (choices & VARIANT) != 0,
                                     .exported = choices & WITH_SYMBOLS};
  const ctf_ext_selection_t second = {.size = sizeof second, .dicts = &other, .dict_count = 1};
  const ctf_ext_source_options_t source = {
      sizeof source, choices & BIG_ENDIAN_OUTPUT ? CTF_EXT_SOURCE_BPF | CTF_EXT_SOURCE_EXPAND : 0,
      0, NULL};
  int error = 0;
  consume_text(ctf_ext_header(&first, &source, &error));
  const ctf_ext_query_t query = {.size = sizeof query,
                                 .points_to = choices & BIG_ENDIAN_OUTPUT ? "*" : NULL,
                                 .near = choices & WITH_SYMBOLS ? "nod" : NULL};
  ctf_ext_search(&first, &query, on_item, &(int){0}, &error);
  const ctf_ext_diff_options_t all = {sizeof all, CTF_EXT_DIFF_ALL_TYPES, 2};
  ctf_ext_diff(&first, &second, &all, on_cause, &(int){0}, &error);
  int causes = 0;
  ctf_ext_diff(&first, &first, &all, on_cause, &causes, &error);
  require(causes == 0, "a program does not differ from itself");
  ctf_dict_t* part = ctf_ext_merge_selection(&first, &error);
  require_reason(part != NULL, error);
  drain_messages(NULL);
  return part;
}
