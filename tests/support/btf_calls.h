/* Short forms of the calls that open, list and write BTF. */
#ifndef TESTS_BTF_CALLS_H
#define TESTS_BTF_CALLS_H

#include <ctf-ext.h>

#include "btf_samples.h"
#include "btf_text.h"
#include "linking.h"

/* The results are closed when the test ends. A base without a long is LP64 on every host. */
ctf_dict_t* open_btf(const raw_btf* btf);
ctf_dict_t* open_split(const raw_btf* btf, ctf_dict_t* base);
/* The first dict of a file with those contents. */
ctf_dict_t* open_contents(byte_span contents);
ctf_dict_t* merged_from(ctf_dict_t* const* dicts, size_t count);
#define DICTS(...) RAW_LIST(dict_ref, __VA_ARGS__)
typedef ctf_dict_t* dict_ref;

/* Starts with an int, which is INT. */
raw_btf* btf_with_int(void);

/* These are as in listing.h. "id:name" for those of one kind, or of any if that is 0. */
const char* list_annotations(ctf_dict_t* dict, int kind);
/* "kind name type item size", and "attribute" after that if it is one. */
const char* describe_annotation(ctf_dict_t* dict, ctf_id_t id);
/* "decl:text@item" or "type:text@item", with a * before the text of an attribute. */
const char* list_tags(ctf_dict_t* dict, ctf_id_t id);
/* "name=value" */
const char* list_whole_enumerators(ctf_dict_t* dict, ctf_id_t type);
/* "id@offset+size" */
const char* list_entries(ctf_dict_t* dict, ctf_id_t section);

#define assert_declaration(dict, id, name, expected)                                               \
  assert_text(scratch_string(ctf_ext_annotated_declaration(dict, id, name)), expected)

/* The data are NULL if the write fails. `kernel` is a CTF_EXT_KERNEL_ value; `base` may be NULL. */
byte_span try_btf(ctf_dict_t* dict, int kernel, ctf_dict_t* base);
/* The same, for a write that must succeed. */
byte_span as_btf(ctf_dict_t* dict, int kernel, ctf_dict_t* base);

#endif
