#include "survey.h"

#include <stdlib.h>
#include <string.h>

enum { SURVEYED_SYMBOLS = 6, WIDTH = 300 };

static void put(FILE* out, ctf_dict_t* dict, const char* what, long answer) {
  fputs(what, out);
  if (answer == -1)
    fprintf(out, "!%d", ctf_errno(dict));
  else
    fprintf(out, "=%lx", answer);
}

#define PUT(function, ...) put(out, dict, " " #function, (long)function(dict, __VA_ARGS__))

static void survey_items(FILE* out, ctf_dict_t* dict, ctf_id_t type, int kind) {
  ctf_next_t* next = NULL;
  const char* name = NULL;
  if (kind == CTF_K_ENUM) {
    for (int value, first = 0; (name = ctf_enum_next(dict, type, &next, &value)) != NULL;) {
      PUT(ctf_enum_value, type, name, &first);
      fprintf(out, " %s=%d,%d", name, value, first);
    }
  } else if (kind == CTF_K_STRUCT || kind == CTF_K_UNION) {
    ctf_membinfo_t first = {0, 0};
    ctf_id_t member = 0;
    for (ssize_t offset; (offset = ctf_member_next(dict, type, &next, &name, &member, 0)) >= 0;) {
      PUT(ctf_member_info, type, name, &first);
      fprintf(out, " %s:%lx@%zd,%lx@%lu", name, member, offset, first.ctm_type, first.ctm_offset);
    }
  }
  ctf_next_destroy(next);
}

void survey_type(FILE* out, ctf_dict_t* dict, ctf_id_t type) {
  const int kind = ctf_ext_type_kind_unsliced(dict, type);
  char* name = ctf_type_aname(dict, type);
  fprintf(out, "type %lx of kind %d, %s:", type, kind, name != NULL ? name : "no name");
  if (name != NULL)
    PUT(ctf_lookup_by_name, name);
  free(name);
  PUT(ctf_type_size, type);
  PUT(ctf_type_align, type);
  PUT(ctf_type_resolve, type);
  PUT(ctf_type_pointer, type);
  survey_items(out, dict, type, kind);
  fputc('\n', out);
}

void survey_name(FILE* out, ctf_dict_t* dict, const char* name) {
  static const char* const tags[] = {"", "struct ", "union ", "enum "};
  for (size_t i = 0; i < 2 * sizeof tags / sizeof *tags; i++) {
    char text[64];
    snprintf(text, sizeof text, "%s%s%s", tags[i / 2], name, i % 2 ? " *" : "");
    put(out, dict, text, (long)ctf_lookup_by_name(dict, text));
    fputc('\n', out);
  }
  fprintf(out, "name %s:", name);
  int64_t value = 0;
  PUT(ctf_lookup_enumerator, name, &value);
  ctf_next_t* next = NULL;
  for (ctf_id_t type; (type = ctf_lookup_enumerator_next(dict, name, &next, NULL)) != CTF_ERR;)
    fprintf(out, " in %lx", type);
  PUT(ctf_lookup_variable, name);
  PUT(ctf_lookup_by_symbol_name, name);
  fprintf(out, " value %" PRId64 "\n", value);
}

static void survey_annotations(FILE* out, ctf_dict_t* dict) {
  ctf_next_t* next = NULL;
  for (ctf_id_t id; (id = ctf_ext_type_kind_next(dict, &next, 0)) != CTF_ERR;) {
    ctf_ext_annotation_t info = {.name = ""};
    PUT(ctf_ext_annotation_info, id, &info);
    PUT(ctf_ext_lookup_by_kind, info.kind, info.name);
    char* text = ctf_ext_annotated_declaration(dict, id, info.name);
    fprintf(out, " annotation %lx of %lx: %s\n", id, info.type, text != NULL ? text : info.name);
    free(text);
  }
  ctf_next_destroy(next);
}

static void survey_lists(FILE* out, ctf_dict_t* dict) {
  const char* name = NULL;
  for (int list = 0; list < 3; list++) {
    ctf_next_t* next = NULL;
    fputs(list == 2 ? "variables:" : "symbols:", out);
    for (ctf_id_t type; (type = list == 2 ? ctf_variable_next(dict, &next, &name)
                                          : ctf_symbol_next(dict, &next, &name, list)) != CTF_ERR;)
      fprintf(out, " %s:%lx", name, type);
    ctf_next_destroy(next);
    fputc('\n', out);
  }
  for (unsigned long index = 0; index < SURVEYED_SYMBOLS; index++)
    PUT(ctf_lookup_by_symbol, index);
  const char* texts[] = {ctf_cuname(dict), ctf_parent_name(dict), ctf_label_topmost(dict)};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    fprintf(out, " %s", texts[i] != NULL ? texts[i] : "none");
  PUT(ctf_dict_get_flag, CTF_STRICT_NO_DUP_ENUMERATORS);
  fprintf(out, " model %d\n", ctf_getmodel(dict));
}

void survey_answers(FILE* out, ctf_dict_t* dict, const char* const* names) {
  for (ctf_dict_t* owner = dict; owner != NULL; owner = ctf_parent_dict(owner)) {
    ctf_next_t* next = NULL;
    int is_root = 0;
    for (ctf_id_t type; (type = ctf_type_next(owner, &next, &is_root, 1)) != CTF_ERR;) {
      fputs(is_root ? "root " : "hidden ", out);
      survey_type(out, dict, type);
    }
    for (const char* const* name = names; *name != NULL; name++)
      survey_name(out, owner, *name);
    survey_lists(out, owner);
    survey_annotations(out, owner);
  }
}

void survey_bytes(FILE* out, ctf_dict_t* dict, unsigned char* bytes, const size_t* size) {
  if (bytes == NULL)
    fprintf(out, "not written: %d\n", ctf_errno(dict));
  else
    fprintf(out, "written: %zu bytes, CRC %lx\n", *size, crc32(0, bytes, (uInt)*size));
  free(bytes);
}

void survey_output(FILE* out, ctf_dict_t* dict) {
  for (int section = CTF_SECT_HEADER; section <= CTF_SECT_STR; section++) {
    ctf_dump_state_t* state = NULL;
    for (char* item; (item = ctf_dump(dict, &state, section, NULL, NULL)) != NULL; free(item))
      fprintf(out, "dump of section %d: %s\n", section, item);
  }
  size_t size = 0;
  for (int format = 0; ctf_ext_format_info(format) != NULL; format++) {
    const ctf_ext_write_options_t options = {.size = sizeof options, .format = format};
    fprintf(out, "as %s ", ctf_ext_format_info(format)->name);
    survey_bytes(out, dict, ctf_ext_write(dict, &options, &size), &size);
  }
  survey_bytes(out, dict, ctf_write_mem(dict, &size, (size_t)-1), &size);
}

static int shown_length(const char* line) {
  const size_t length = strcspn(line, "\n");
  return length < WIDTH ? (int)length : WIDTH;
}

const char* first_difference(const char* got, const char* expected) {
  size_t line = 0, at = 0;
  for (; got[at] == expected[at]; at++) {
    if (got[at] == '\0')
      return NULL;
    if (got[at] == '\n')
      line = at + 1;
  }
  /* Of a long line, the part that differs is shown. */
  const size_t from = at - line > WIDTH - 50 ? at - 50 : line;
  static char text[3 * WIDTH];
  snprintf(text, sizeof text, "\n  got      %.*s\n  expected %.*s", shown_length(got + from),
           got + from, shown_length(expected + from), expected + from);
  return text;
}
