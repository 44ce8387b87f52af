#include "report.h"

#include "escape.h"

#include <stdlib.h>

static bool is_showing_progress;

void* allocated(void* memory) {
  if (!memory) {
    clear_progress();
    fputs("ctftool: out of memory\n", stderr);
    exit(EXIT_FAILURE);
  }
  return memory;
}

char* formatted_list(const char* format, va_list arguments) {
  char* text;
  return allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char* formatted(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char* text = formatted_list(format, arguments);
  va_end(arguments);
  return text;
}

static void put_formatted(FILE* stream, const char* format, va_list arguments) {
  char* text = formatted_list(format, arguments);
  put_escaped(stream, text);
  free(text);
}

void print(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_formatted(stdout, format, arguments);
  va_end(arguments);
}

void print_line(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_formatted(stdout, format, arguments);
  va_end(arguments);
  putchar('\n');
}

static void report(const char* place, const char* label, const char* format, va_list arguments) {
  clear_progress();
  fputs("ctftool: ", stderr);
  if (place) {
    put_escaped(stderr, place);
    fputs(": ", stderr);
  }
  fputs(label, stderr);
  put_formatted(stderr, format, arguments);
  fputc('\n', stderr);
}

void report_error(const char* place, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(place, "", format, arguments);
  va_end(arguments);
}

void report_warning(const char* place, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(place, "warning: ", format, arguments);
  va_end(arguments);
}

void report_queued(const char* place, ctf_dict_t* dict) {
  ctf_next_t* it = NULL;
  int is_warning;
  int code;
  for (char* text; (text = ctf_errwarning_next(dict, &it, &is_warning, &code)); free(text))
    (is_warning ? report_warning : report_error)(place, "%s", text);
  ctf_next_destroy(it);
}

bool report_failure(const char* place, ctf_dict_t* dict, int code) {
  if (dict)
    report_queued(place, dict);
  report_queued(place, NULL);
  return FAIL(place, "%s", ctf_errmsg(code));
}

void show_progress(const char* format, ...) {
  fputs("\r\033[Kctftool: ", stderr);
  va_list arguments;
  va_start(arguments, format);
  put_formatted(stderr, format, arguments);
  va_end(arguments);
  is_showing_progress = true;
}

void clear_progress(void) {
  if (is_showing_progress)
    fputs("\r\033[K", stderr);
  is_showing_progress = false;
}
