#include "report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

#define ERROR_CASE(name)                                                                           \
  case ECTF_##name:                                                                                \
    return #name

static const char* error_name(int error) {
  switch (error) {
    ERROR_CASE(BADID);
    ERROR_CASE(CORRUPT);
    ERROR_CASE(DUPLICATE);
    ERROR_CASE(INCOMPLETE);
    ERROR_CASE(NAMELEN);
    ERROR_CASE(NEXT_END);
    ERROR_CASE(NOENUMNAM);
    ERROR_CASE(NOLABELDATA);
    ERROR_CASE(NOMEMBNAM);
    ERROR_CASE(NONREPRESENTABLE);
    ERROR_CASE(NOPARENT);
    ERROR_CASE(NOSYMTAB);
    ERROR_CASE(NOTARRAY);
    ERROR_CASE(NOTENUM);
    ERROR_CASE(NOTFUNC);
    ERROR_CASE(NOTINTFP);
    ERROR_CASE(NOTREF);
    ERROR_CASE(NOTSOU);
    ERROR_CASE(NOTSUE);
    ERROR_CASE(NOTYPE);
    ERROR_CASE(NOTYPEDAT);
    ERROR_CASE(SYNTAX);
  case EINVAL:
    return "EINVAL";
  default:
    return NULL;
  }
}

void report_ask(const report_t* report, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(report->out, format, arguments);
  va_end(arguments);
  fputc('\t', report->out);

  ctf_lblinfo_t unused;
  ctf_label_info(report->dict, "no such label", &unused);
}

void report_add(const report_t* report, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(report->out, format, arguments);
  va_end(arguments);
}

void report_end(const report_t* report) { fputc('\n', report->out); }

void report_code(const report_t* report, int error) {
  const char* name = error_name(error);
  if (name != NULL) {
    report_add(report, "!%s\n", name);
  } else {
    report_add(report, "!%d\n", error);
  }
}

void report_error(const report_t* report) {
  const int error = ctf_errno(report->dict);
  if (error == ECTF_NOLABEL || error == ECTF_NOLABELDATA) {
    report_add(report, "!UNSET\n");
  } else {
    report_code(report, error);
  }
}

void report_number(const report_t* report, long value) {
  if (value == -1) {
    report_error(report);
  } else {
    report_add(report, "%ld\n", value);
  }
}

void report_id(const report_t* report, ctf_id_t type) {
  if (type == CTF_ERR) {
    report_error(report);
  } else {
    report_add(report, "%#lx\n", type);
  }
}

void report_text(const report_t* report, const char* text) {
  if (text == NULL) {
    report_error(report);
  } else {
    report_add(report, "\"%s\"\n", text);
  }
}

static void add_named_id(const report_t* report, ctf_id_t type) {
  char* name = ctf_type_aname(report->dict, type);
  report_add(report, "%#lx \"%s\"", type, name != NULL ? name : "");
  free(name);
}

void report_found(const report_t* report, ctf_id_t type) {
  if (type == CTF_ERR) {
    report_id(report, type);
    return;
  }
  add_named_id(report, type);
  if (ctf_type_kind(report->dict, type) == CTF_K_POINTER) {
    report_add(report, " to ");
    add_named_id(report, ctf_type_reference(report->dict, type));
  }
  report_add(report, "\n");
}
