/* Runs an iterator to its end and gives the result as scratch text, so that one comparison checks
   content and order. Items are separated by spaces and IDs are in hex. An iteration that ends with
   anything but ECTF_NEXT_END fails the test. */
#ifndef TESTS_LISTING_H
#define TESTS_LISTING_H

#include <ctf-api.h>

#include "raw_bytes.h"

/* Appends an item to a listing that a callback is collecting. */
void listing_add(raw_buffer* listing, const char* item);
const char* listing_text(raw_buffer* listing);

/* "1 2 {3}", with non-root types in braces. */
const char* list_types(ctf_dict_t* dict, bool want_hidden);
/* "name:type@bit_offset" */
const char* list_members(ctf_dict_t* dict, ctf_id_t type, int flags);
/* "depth/name:type@bit_offset" */
const char* list_visit(ctf_dict_t* dict, ctf_id_t type);
/* "name=value" */
const char* list_enumerators(ctf_dict_t* dict, ctf_id_t type);
/* "name:type" */
const char* list_variables(ctf_dict_t* dict);
const char* list_symbols(ctf_dict_t* dict, bool functions);
const char* list_archive(const ctf_archive_t* archive, bool skip_parent);

/* Each item of ctf_dump, followed by "|". */
const char* list_dump(ctf_dict_t* dict, ctf_sect_names_t section);
/* Drains the queue into lines of "error: text" or "warning: text". `dict` may be NULL. */
const char* list_diagnostics(ctf_dict_t* dict);

/* "format/offset/bits", in decimal. */
const char* describe_encoding(ctf_dict_t* dict, ctf_id_t type);
/* "type@bit_offset", from ctf_member_info. */
const char* describe_member(ctf_dict_t* dict, ctf_id_t type, const char* name);

#endif
