/* Short forms of the building calls, and assertions about what a dict would write. */
#ifndef TESTS_BUILDING_H
#define TESTS_BUILDING_H

#include "testing.h"

#define ROOT CTF_ADD_ROOT
#define NONROOT CTF_ADD_NONROOT
#define NO_SUCH_ID ((ctf_id_t)999)
#define AUTOMATIC ((unsigned long)-1)
#define NEVER_COMPRESS ((size_t)-1)

/* An encoding of that width and nothing else. */
#define BITS(width) (&(ctf_encoding_t){0, 0, width})

/* Both are LP64 on every host, and are closed when the test ends. */
ctf_dict_t* new_dict(void);
ctf_dict_t* new_child(ctf_dict_t* parent);

/* Fails the test on CTF_ERR, and otherwise returns `id`. */
ctf_id_t added(ctf_dict_t* dict, ctf_id_t id);

/* These fail the test if the add is refused. All but the slice are root. */
ctf_id_t add_int(ctf_dict_t* dict, const char* name, unsigned bits);
ctf_id_t add_slice(ctf_dict_t* dict, ctf_id_t base, unsigned bits);
ctf_id_t add_pointer(ctf_dict_t* dict, ctf_id_t target);
ctf_id_t add_typedef(ctf_dict_t* dict, const char* name, ctf_id_t base);
ctf_id_t add_forward(ctf_dict_t* dict, const char* name, unsigned kind);
/* Indexed by type 1. */
ctf_id_t add_array(ctf_dict_t* dict, ctf_id_t element, uint32_t count);
/* Takes no arguments. */
ctf_id_t add_function(ctf_dict_t* dict, ctf_id_t result);
/* Members are placed automatically and called a, b, c and so on. */
ctf_id_t add_struct(ctf_dict_t* dict, const char* name, const ctf_id_t* types, size_t count);
ctf_id_t add_union(ctf_dict_t* dict, const char* name, const ctf_id_t* types, size_t count);
ctf_id_t add_enum(ctf_dict_t* dict, const char* name, const char* constant, int value);

#define TYPES(...) RAW_LIST(ctf_id_t, __VA_ARGS__)

byte_span written_with(ctf_dict_t* dict, size_t threshold);
byte_span written(ctf_dict_t* dict);
/* Keeps the data model and the parent. */
ctf_dict_t* reopened(ctf_dict_t* dict);
/* The header of a dict in the host's byte order. */
ctf_header_t header_of(byte_span bytes);
bool same_bytes(byte_span one, byte_span other);

/* The members' bit offsets and the size in bytes: "0 64 128 / 17". */
const char* describe_layout(ctf_dict_t* dict, ctf_id_t type);

#define assert_ok(dict, call)                                                                      \
  ck_assert_msg((call) == 0, "%s gave \"%s\"", #call, ctf_errmsg(ctf_errno(dict)))
#define assert_same_bytes(one, other)                                                              \
  ck_assert_msg(same_bytes(one, other), "%s differs from %s", #one, #other)
#define assert_found(dict, name, id) assert_id(ctf_lookup_by_name(dict, name), id)
#define assert_not_found(dict, name) assert_fails(dict, ctf_lookup_by_name(dict, name), ECTF_NOTYPE)

/* The call fails with `code`, and the dict writes the same bytes as before it. */
#define assert_refused(dict, call, code)                                                           \
  do {                                                                                             \
    byte_span before_ = written(dict);                                                             \
    ASSERT_CALL_FAILS(dict, (long)(call) == -1, #call, code);                                      \
    ck_assert_msg(same_bytes(before_, written(dict)), "%s left a trace", #call);                   \
  } while (0)

#endif
