/* Opening that must succeed, and assertions about the library's answers. */
#ifndef TESTS_ASSERTIONS_H
#define TESTS_ASSERTIONS_H

#include <check.h>
#include <ctf-api.h>

#include "raw_dict.h"
#include "raw_elf.h"

/* The ID of a child's nth type, counting from 1. */
#define CHILD_ID(n) ((ctf_id_t)0x80000000U + (n))

/* These fail the test on NULL, and otherwise close the handle when the test ends. */
ctf_dict_t* keep_dict(ctf_dict_t* dict);
ctf_archive_t* keep_archive(ctf_archive_t* archive);

const ctf_sect_t* ctf_section(byte_span bytes);

/* The results are kept as above. `symtab` may be NULL. */
ctf_dict_t* open_bytes(byte_span bytes, const raw_symtab* symtab);
ctf_dict_t* open_raw(const raw_dict* raw);
ctf_dict_t* open_child(const raw_dict* child, const raw_dict* parent);
ctf_archive_t* open_archive(byte_span bytes, const raw_symtab* symtab);
ctf_dict_t* open_member(const ctf_archive_t* archive, const char* name);

/* The code with which ctf_bufopen refuses the bytes, or 0. */
int open_error(byte_span bytes, const raw_symtab* symtab);

/* Leaves an error other than `code` on the dict, since success does not clear an earlier one. */
void set_other_error(ctf_dict_t* dict, int code);

#define assert_error(actual, expected)                                                             \
  do {                                                                                             \
    int actual_ = (actual);                                                                        \
    ck_assert_msg(actual_ == (expected), "%s is \"%s\", not %s", #actual, ctf_errmsg(actual_),     \
                  #expected);                                                                      \
  } while (0)

#define ASSERT_CALL_FAILS(dict, failed, text, code)                                                \
  do {                                                                                             \
    set_other_error(dict, code);                                                                   \
    ck_assert_msg(failed, "%s succeeded", text);                                                   \
    ck_assert_msg(ctf_errno(dict) == (code), "%s gave \"%s\", not \"%s\"", text,                   \
                  ctf_errmsg(ctf_errno(dict)), ctf_errmsg(code));                                  \
  } while (0)

/* The call returns -1 or CTF_ERR, or NULL for the second form, and sets `code` on the dict. */
#define assert_fails(dict, call, code) ASSERT_CALL_FAILS(dict, (long)(call) == -1, #call, code)
#define assert_null(dict, call, code) ASSERT_CALL_FAILS(dict, (call) == NULL, #call, code)

#define assert_id(actual, expected) ck_assert_uint_eq(actual, expected)
/* Either string may be NULL. */
#define assert_text(actual, expected) ck_assert_pstr_eq(actual, expected)
#define assert_name(dict, type, expected)                                                          \
  assert_text(scratch_string(ctf_type_aname(dict, type)), expected)

#define assert_contains(text, part)                                                                \
  do {                                                                                             \
    const char* text_ = (text);                                                                    \
    ck_assert_msg(strstr(text_, part) != NULL, "\"%s\" is missing from \"%s\"", part, text_);      \
  } while (0)

#endif
