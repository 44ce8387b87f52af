/* The line format of transcripts: a question, a tab, and its answer.

   A failed call answers "!" and the name of its error code. */

#ifndef TESTS_GNU_DIFFERENTIAL_REPORT_H
#define TESTS_GNU_DIFFERENTIAL_REPORT_H

#include <ctf-api.h>
#include <stdio.h>

/* The dict being questioned, and where its transcript goes. */
typedef struct report {
  ctf_dict_t* dict;
  FILE* out;
} report_t;

/* Starts a line. Also overwrites the dict's error, so that a call that fails
   without setting one answers "!UNSET" instead of a stale code. */
void report_ask(const report_t* report, const char* format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds text to the answer. */
void report_add(const report_t* report, const char* format, ...)
    __attribute__((format(printf, 2, 3)));

/* Each of these ends the line. */
void report_end(const report_t* report);
void report_code(const report_t* report, int error);
void report_error(const report_t* report);
void report_number(const report_t* report, long value);     /* -1 is a failure */
void report_id(const report_t* report, ctf_id_t type);      /* CTF_ERR is a failure */
void report_text(const report_t* report, const char* text); /* NULL is a failure */

/* An ID and its type's name in quotes. A pointer is followed by " to " and its target. */
void report_found(const report_t* report, ctf_id_t type);

#endif
