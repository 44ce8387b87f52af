#include "answers.h"

#include "dict_transcript.h"

#include <stdlib.h>
#include <string.h>

static FILE* open_text(char** text, size_t* size) {
  FILE* out = open_memstream(text, size);
  if (out == NULL) {
    fail("out of memory");
  }
  return out;
}

char* answers_of(ctf_dict_t* dict) {
  char* text = NULL;
  size_t size = 0;
  FILE* out = open_text(&text, &size);
  transcribe_queries(dict, out);
  fclose(out);
  return text;
}

static bool starts_with(const char* text, const char* prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static int compare_lines(const void* left, const void* right) {
  return strcmp(*(const char* const*)left, *(const char* const*)right);
}

char* unordered_answers_of(ctf_dict_t* dict) {
  char* ordered = answers_of(dict);
  char* tail = strstr(ordered, "\nvariable_iter\t");
  const char** lines = tail == NULL ? NULL : malloc(strlen(tail) * sizeof *lines);
  if (lines == NULL) {
    fail("cannot find the variables in a transcript");
  }
  *tail = '\0';
  /* Each item of the lists left out also has a lookup line of its own. With no symbol table, the
     error of a lookup by index tells whether the dict was read from bytes, as it does in GNU. */
  size_t count = 0;
  char* rest = NULL;
  for (char* line = strtok_r(tail + 1, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    if (!starts_with(line, "variable_iter") && !starts_with(line, "symbol_next") &&
        strstr(line, " of 0\t!") == NULL) {
      lines[count++] = line;
    }
  }
  qsort(lines, count, sizeof *lines, compare_lines);

  char* text = NULL;
  size_t size = 0;
  FILE* out = open_text(&text, &size);
  fputs(ordered, out);
  for (size_t i = 0; i < count; i++) {
    fprintf(out, "\n%s", lines[i]);
  }
  fclose(out);
  free(lines);
  free(ordered);
  return text;
}

void require_same(const char* expected, const char* got) {
  if (strcmp(expected, got) == 0) {
    return;
  }
  size_t line = 0;
  for (size_t i = 0; expected[i] == got[i]; i++) {
    if (got[i] == '\n') {
      line = i + 1;
    }
  }
  fail("the answers differ\n  expected %.*s\n  got      %.*s", (int)strcspn(expected + line, "\n"),
       expected + line, (int)strcspn(got + line, "\n"), got + line);
}
