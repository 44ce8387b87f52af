/* Transcripts in memory, for comparing a dict with itself at another time. */

#ifndef TESTS_PROPERTY_ANSWERS_H
#define TESTS_PROPERTY_ANSWERS_H

#include "common.h"

/* The answer of every query. The caller frees it. */
char* answers_of(ctf_dict_t* dict);

/* The same without the order of variables and symbols, which a write sorts. */
char* unordered_answers_of(ctf_dict_t* dict);

/* Ends the program, showing the first lines that differ, unless the two are equal. */
void require_same(const char* expected, const char* got);

#endif
