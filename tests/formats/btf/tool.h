/* The parts of btf-tool. */
#ifndef TESTS_FORMATS_BTF_TOOL_H
#define TESTS_FORMATS_BTF_TOOL_H

#include <ctf-ext.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Ends the program, with the dict's error and messages, unless `passed`. */
void require(ctf_dict_t* dict, bool passed, const char* what);

/* One line: a JSON list of the dict's own records, in the order of their IDs in the file. */
void print_records(ctf_dict_t* dict);
/* What GNU's calls say of each name: lines of a subject, a tab and an answer, free of IDs. */
void print_answers(ctf_dict_t* dict);

#endif
