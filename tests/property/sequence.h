/* A seeded generator of calls that add to a dict. */

#ifndef TESTS_PROPERTY_SEQUENCE_H
#define TESTS_PROPERTY_SEQUENCE_H

#include "common.h"

enum sequence_option {
  /* Keeps off the calls that GNU 2.46.1 gets wrong in ways that we never reproduce. */
  AVOID_GNU_BUGS = 1,
  /* Uses no name twice, except to define a forward. */
  UNIQUE_NAMES = 2,
  /* Lets integers and floats share names; which one a lookup finds changes on reopening. */
  SHARED_SCALAR_NAMES = 4,
  /* Makes no unknown types and no references to type 0, which cannot be copied. */
  COPYABLE = 8,
  /* Makes no unions or arguments, which GNU's copies lose, and no struct that its members overrun.
   */
  COPYABLE_BY_GNU = 16,
  /* Makes only changes that GNU's rollback undoes. */
  UNDOABLE_BY_GNU = 32,
};

typedef struct sequence {
  uint64_t random;
  unsigned options;
  FILE* log; /* Gets each call and its result, unless NULL. */
  ctf_dict_t* dict;
  ctf_dict_t* parent;
  unsigned loaded;        /* Types that the dict was opened with. */
  unsigned parent_loaded; /* The same, of the parent. */
  bool parent_is_fixed;   /* The parent is not changed through the child. */
  unsigned serial;
  char name[32];
} sequence_t;

/* Starts on a created or an opened dict, alone or over a created or an opened parent. */
sequence_t sequence_start(unsigned seed, unsigned options, FILE* log);

/* Makes one call. Returns false if the library refused it. */
bool sequence_step(sequence_t* s);

void sequence_run(sequence_t* s, unsigned steps);

/* An existing type of the dict or its parent. */
ctf_id_t sequence_pick(sequence_t* s);

void sequence_end(sequence_t* s);

#endif
