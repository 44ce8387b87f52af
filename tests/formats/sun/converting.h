/* Opening the Sun fixtures, and short forms of ctf_ext_write. */
#ifndef TESTS_FORMATS_SUN_CONVERTING_H
#define TESTS_FORMATS_SUN_CONVERTING_H

#include <ctf-ext.h>

#include "linking.h"

enum {
  GNU_V3 = CTF_EXT_FORMAT_GNU_V3,
  SUN_V2 = CTF_EXT_FORMAT_SUN_V2,
  FREEBSD_V3 = CTF_EXT_FORMAT_FREEBSD_V3,
  FORMAT_COUNT
};

#define OPTIONS(...)                                                                               \
  (&(ctf_ext_write_options_t){.size = sizeof(ctf_ext_write_options_t), __VA_ARGS__})

byte_span fixture_bytes(const char* name);
ctf_dict_t* fixture(const char* name);

/* These fail the test if the write is refused. The second opens the result as LP64. */
byte_span bytes_as(ctf_dict_t* dict, const ctf_ext_write_options_t* options);
ctf_dict_t* converted(ctf_dict_t* dict, const ctf_ext_write_options_t* options);

/* Both fail the test if the name is unknown. */
ctf_id_t named(ctf_dict_t* dict, const char* name);
ctf_id_t member_type(ctf_dict_t* dict, ctf_id_t type, const char* name);

#define assert_symbol(dict, symbol, type_name)                                                     \
  assert_name(dict, ctf_lookup_by_symbol_name(dict, symbol), type_name)
#define assert_unwritable(dict, options, code)                                                     \
  assert_null(dict, ctf_ext_write(dict, options, &(size_t){0}), code)

#endif
