/* The entry points that libFuzzer, the replay test and the damage test share.

   An input is up to twelve parts with "<PART>" between them, and then two bytes of choices, which
   pick what is done with whatever opens. A broken promise ends the process. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include <stddef.h>

enum { PART_COUNT = 12, CHOICE_BYTES = 2, HANG_SECONDS = 60 };

typedef struct {
  unsigned char* data;
  size_t size;
} span;

typedef struct {
  span parts[PART_COUNT];
  unsigned choices;
} fuzz_input;

/* Returns how many dicts it got as far as querying. */
typedef unsigned fuzz_target(const fuzz_input* input);

/* The target whose name is that of the file up to any '-'. */
fuzz_target* target_for(const char* path);

unsigned run_target(fuzz_target* target, const unsigned char* data, size_t size);

/* The caller frees the data. */
span read_input(const char* path);

/* Parts: the building calls. */
fuzz_target fuzz_calls;
/* Parts: BTF, a base for it, the distilled base that it was split against, BTF to merge with. */
fuzz_target fuzz_btf;
/* Parts: the records, strings and details of two units, declarations, tags, a symbol table, its
   strings. */
fuzz_target fuzz_combine;

/* These two are there only if libctf-dwarf is built. */

/* Parts: the sections that dwarf.c lists, from .debug_info on. */
fuzz_target fuzz_dies;
/* Parts: a file with DWARF, the file "other" that it cites, that of build ID 0xabcdef01, its
   package, "one.dwo". */
fuzz_target fuzz_dwarf;

#endif
