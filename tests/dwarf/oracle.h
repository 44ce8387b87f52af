/* The two sides of dwarf-oracle. Each adds a line of text to a set for every struct, union, enum
   and typedef, and the texts are equal if the types are.

   A definition is "struct NAME SIZE {MEMBER@BIT:WIDTH=SIZE TYPE;}", "enum NAME SIZE {NAME=BITS;}"
   or "typedef NAME TYPE". A TYPE is a name, the definition of a nameless type, or one of i4, u4,
   f8, void, *TYPE, [2]TYPE and RESULT(TYPE;...). Qualifiers are put on an array's elements. */
#ifndef TESTS_DWARF_ORACLE_H
#define TESTS_DWARF_ORACLE_H

#include <stdbool.h>
#include <stdio.h>

enum { IS_CONST = 1, IS_VOLATILE = 2, IS_RESTRICT = 4 };

typedef struct Lines Lines;

_Noreturn void give_up(const char* what);
#define REQUIRE(passed, what) ((passed) ? (void)0 : give_up(what))

/* The stream for the next line, which add_line then takes. */
FILE* start_line(void);
void add_line(Lines* lines);
void put_qualifiers(FILE* line, int qualifiers);

/* second_file is that of dwz, or NULL to let libdw find it. */
void walk_with_libdw(const char* path, const char* second_file, Lines* lines);
void walk_converted(const char* path, Lines* lines);

#endif
