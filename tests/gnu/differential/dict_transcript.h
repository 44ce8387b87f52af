/* Prints the answer of every reading query on one dict, in the format of report.h. */

#ifndef TESTS_GNU_DIFFERENTIAL_DICT_TRANSCRIPT_H
#define TESTS_GNU_DIFFERENTIAL_DICT_TRANSCRIPT_H

#include <ctf-api.h>
#include <stdbool.h>
#include <stdio.h>

/* Types, names, variables, symbols and labels. */
void transcribe_queries(ctf_dict_t* dict, FILE* out);

/* ctf_dump of every section, then the queued diagnostics. */
void transcribe_dump(ctf_dict_t* dict, FILE* out);

/* GNU's scans for an enumerator read past the end of an empty enum, and may crash. */
bool has_empty_enum(ctf_dict_t* dict);

#endif
