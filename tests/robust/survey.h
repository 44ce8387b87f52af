/* All that a dict answers and writes, as lines of text, so that two dicts can be compared. */
#ifndef TESTS_SURVEY_H
#define TESTS_SURVEY_H

#include <ctf-ext.h>
#include <stdio.h>

/* One type's properties and items. */
void survey_type(FILE* out, ctf_dict_t* dict, ctf_id_t type);
/* What a name finds, in every name space. */
void survey_name(FILE* out, ctf_dict_t* dict, const char* name);
/* The dict's and its parent's types and lists, and the names, which end with NULL. */
void survey_answers(FILE* out, ctf_dict_t* dict, const char* const* names);
/* The dump, and the bytes in every format. Writing counts as a change. */
void survey_output(FILE* out, ctf_dict_t* dict);
/* A digest of bytes, which it frees, or the error if they are NULL. */
void survey_bytes(FILE* out, ctf_dict_t* dict, unsigned char* bytes, const size_t* size);

/* The first line in which two surveys differ, or NULL. The text lasts until the next call. */
const char* first_difference(const char* got, const char* expected);

#endif
