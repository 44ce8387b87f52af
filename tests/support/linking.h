/* Short forms of the linking calls, and descriptions of what a link wrote. */
#ifndef TESTS_LINKING_H
#define TESTS_LINKING_H

#include "building.h"

#define KEEP_SYMBOLS CTF_LINK_NO_FILTER_REPORTED_SYMS
#define UNITS(...) RAW_LIST(unit_ref, __VA_ARGS__)

typedef const raw_dict* unit_ref;

/* Every unit's first type. */
enum { INT = 1 };

/* A dict with that CU name and an int. */
raw_dict* new_unit(const char* cu_name);
/* Adds "struct s" of `size` bytes, holding one int, as type 2. */
raw_dict* unit_with_struct(const char* cu_name, unsigned size);

void add_input(ctf_dict_t* output, byte_span bytes, const char* name);
/* A new output with the units added as 0.o, 1.o and so on. */
ctf_dict_t* output_for(const unit_ref* units, size_t count);
/* The same, after a ctf_link that must succeed. */
ctf_dict_t* linked(int flags, const unit_ref* units, size_t count);

/* Reports a defined symbol of an STT_ type. */
void report_symbol(ctf_dict_t* output, const char* name, unsigned type, unsigned index);

byte_span link_bytes(ctf_dict_t* output, size_t threshold);
/* Writes the link and opens one member of it; NULL is the parent. */
ctf_dict_t* link_member(ctf_dict_t* output, const char* name);
/* Each written member's types in ID order, with hidden ones in braces and forwards marked:
   ".ctf: int, struct s?; a.c: struct s, {struct s}" */
const char* describe_link(ctf_dict_t* output);

#define assert_size(dict, name, size)                                                              \
  ck_assert_int_eq(ctf_type_size(dict, ctf_lookup_by_name(dict, name)), size)

#endif
