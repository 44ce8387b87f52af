/* Tests that run with little memory and stack. */
#ifndef TESTS_CONFINED_H
#define TESTS_CONFINED_H

#include "linking.h"

/* The documented limits. */
enum { DEPTH_LIMIT = 1024, DECLARATOR_LIMIT = 16384, NAME_LIMIT = 1 << 20 };

/* Runs `body` on a 256 KiB stack, in 1 GiB of address space. */
void run_confined(void (*body)(int), int row);

#define CONFINED_TEST(name, count)                                                                 \
  static void name##_body(int row);                                                                \
  TEST_EACH(name, count) { run_confined(name##_body, row); }                                       \
  static void name##_body(int row __attribute__((unused)))

/* The call gives `expected`, or fails with the code of a limit. */
#define assert_right_or_refused(dict, call, expected)                                              \
  do {                                                                                             \
    const long answer_ = (long)(call);                                                             \
    if (answer_ == -1)                                                                             \
      assert_error(ctf_errno(dict), ECTF_CORRUPT);                                                 \
    else                                                                                           \
      ck_assert_int_eq(answer_, expected);                                                         \
  } while (0)

/* These give -1 on failure. */
long name_length(ctf_dict_t* dict, ctf_id_t type);
long declaration_length(ctf_dict_t* dict, ctf_id_t type);
long count_visited(ctf_dict_t* dict, ctf_id_t type);
long count_nested_members(ctf_dict_t* dict, ctf_id_t type);
long count_dumped(ctf_dict_t* dict, ctf_sect_names_t section);
long count_types(ctf_dict_t* dict);
/* Link the bytes, or copy a type, into `output`, and count its types. */
long count_linked(ctf_dict_t* output, byte_span bytes);
long count_copied(ctf_dict_t* output, ctf_dict_t* source, ctf_id_t type);

#endif
