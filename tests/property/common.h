/* Small tools that all the property programs use. */

#ifndef TESTS_PROPERTY_COMMON_H
#define TESTS_PROPERTY_COMMON_H

#include <ctf-api.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define CHILD_BIT 0x80000000UL
#define NEVER_COMPRESS ((size_t)-1)

/* Ends the program as failed. */
_Noreturn void fail(const char* format, ...) __attribute__((format(printf, 1, 2)));

/* Says what is being tried, for fail to print first. */
void set_context(const char* format, ...) __attribute__((format(printf, 1, 2)));

/* A number below the limit. A seed gives the same numbers on every host. */
unsigned draw(uint64_t* state, unsigned limit);

/* How many types the dict itself holds, hidden ones included. */
unsigned count_types(ctf_dict_t* dict);

/* Chooses the byte order of later writes. */
void set_foreign_order(bool foreign);

ctf_dict_t* create_dict(ctf_dict_t* parent);

/* Opens the dict in an object file or a bare CTF file. */
ctf_dict_t* open_file(const char* path);

/* Writes a dict and opens the bytes over a parent, which may be NULL. */
ctf_dict_t* reopen(ctf_dict_t* dict, ctf_dict_t* parent, size_t threshold);

/* Closes a dict from any function above. Close children first. NULL is ignored. */
void close_dict(ctf_dict_t* dict);

#endif
