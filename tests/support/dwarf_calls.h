/* Short forms of the calls that convert DWARF, and small files for them. */
#ifndef TESTS_DWARF_CALLS_H
#define TESTS_DWARF_CALLS_H

#include <ctf-dwarf.h>

#include "btf_calls.h"
#include "raw_dwarf.h"

enum { DWARF_FORMS = CTF_DWARF_LINKED + 1 };

typedef struct {
  ctf_archive_t* archive; /* NULL if it failed. It is closed when the test ends. */
  int error;
  const char* messages; /* As from list_diagnostics. */
} conversion;

conversion convert_path(const char* path, size_t form);
/* The file has no path. */
conversion convert_bytes(byte_span file, size_t form);
conversion convert_dwarf(raw_dwarf* dwarf, size_t form);

/* The first dict of a conversion that must succeed. */
ctf_dict_t* dict_of(conversion result);

/* It failed with that code, and a message has those words. */
#define assert_refusal(result, code, words)                                                        \
  do {                                                                                             \
    const conversion result_ = (result);                                                           \
    ck_assert_msg(result_.archive == NULL && result_.error == (code),                              \
                  "\"%s\" is not " #code "\n%.1000s", ctf_errmsg(result_.error),                   \
                  result_.messages);                                                               \
    assert_contains(result_.messages, "error: ");                                                  \
    assert_contains(result_.messages, words);                                                      \
  } while (0)

/* Starts a unit "a.c", with an int whose label is INT. */
raw_dwarf* dwarf_with_int(void);

/* Each unit has an int, "struct shared", and that many structs of its own, called s<unit>_<n>. The
   first has the symbols of `int run(struct shared* with)` and `int state`. In the last of
   several, struct shared has 8 bytes and not 4. */
raw_dwarf* dwarf_program(unsigned units, unsigned structs);

/* Files that go together. The first of each pair cites the second, which has "struct cited". */
raw_dwarf* dwarf_skeleton(const char* directory, const char* name, uint64_t id);
raw_dwarf* dwarf_split_unit(uint64_t id);
raw_dwarf* dwarf_importer(const char* path, const char* build_id);
raw_dwarf* dwarf_second_file(const char* build_id);
/* The CRC in its link is that of `debug_file`. */
raw_dwarf* dwarf_stripped(const char* name, byte_span debug_file);
raw_dwarf* dwarf_debug_file(void);

#endif
