/* The parts of dialect-tool. */
#ifndef TESTS_FORMATS_SUN_TOOL_H
#define TESTS_FORMATS_SUN_TOOL_H

#include <ctf-ext.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Ends the program, with the dict's error, unless `passed`. */
void require(ctf_dict_t* dict, bool passed, const char* what);
void print_type_name(ctf_dict_t* dict, ctf_id_t type);
/* Whether looking up the type's name leads back to it. */
bool owns_its_name(ctf_dict_t* dict, ctf_id_t type);

/* Everything by ID. Lines that ctfdump prints too are in its words. */
void print_answers(ctf_dict_t* dict);
/* One line for each type and symbol, free of IDs and of how bit-fields are stored. */
void print_layouts(ctf_dict_t* dict);

#endif
