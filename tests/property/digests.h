/* Digests of all that a link must keep of a type, computed through the public queries alone. */

#ifndef TESTS_PROPERTY_DIGESTS_H
#define TESTS_PROPERTY_DIGESTS_H

#include "common.h"

/* Named structs and unions are cited by tag, since a link may put a forward in their place. */
typedef struct digest {
  uint64_t exact;
  /* With named enums cited by tag as well: a link may define an enum that was only declared. */
  uint64_t loose;
  bool needs_loose;
} digest_t;

typedef struct digests {
  ctf_dict_t* dict;
  struct digests* parent;
  ctf_id_t first;
  unsigned count;
  digest_t* known;
} digests_t;

uint64_t mix(uint64_t digest, uint64_t value);
uint64_t mix_text(uint64_t digest, const char* text);

/* parent is NULL unless the dict is a child. The caller frees .known. */
digests_t new_digests(ctf_dict_t* dict, digests_t* parent);
digest_t digest_of(digests_t* digests, ctf_id_t type);
/* What a forward has in common with its definitions. */
uint64_t tag_digest(ctf_dict_t* dict, ctf_id_t type);

/* A map from digests to type IDs. It starts zeroed, and the caller frees .slots. */
typedef struct digest_map {
  struct digest_slot {
    uint64_t key;
    ctf_id_t type;
  } * slots;
  size_t capacity, count;
} digest_map_t;

void map_add(digest_map_t* map, uint64_t key, ctf_id_t type);
/* Returns 0 if the key is absent. */
ctf_id_t map_find(const digest_map_t* map, uint64_t key);

/* Zeroed memory, or the end of the program. */
void* allocate(size_t count, size_t size);

#endif
