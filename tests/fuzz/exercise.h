/* What every target does with a dict or an archive. Each routine does a bounded number of calls. */
#ifndef TESTS_FUZZ_EXERCISE_H
#define TESTS_FUZZ_EXERCISE_H

#include <ctf-ext.h>
#include <stdbool.h>

/* The low three bits pick a job; the rest are the job's and the target's options. */
enum choice {
  JOB_MASK = 7,
  COMPRESS = 1 << 3,
  BIG_ENDIAN_OUTPUT = 1 << 4,
  WITH_SYMBOLS = 1 << 5,
  VARIANT = 1 << 6,
  SECOND_VARIANT = 1 << 7,
  LINK_FLAG_SHIFT = 8,
  NARROW_SYMBOLS = 1 << 13,
  BIG_ENDIAN_SYMBOLS = 1 << 14,
  MISALIGNED = 1 << 15,
};

/* Aborts with that text unless the promise holds. */
void require(bool holds, const char* promise);

/* The same for a handle of what the library wrote. Prints why it is NULL. */
void require_opened(const void* opened, int error);
/* A call that fails must give an error, and not ECTF_INTERNAL. */
void require_reason(bool has_succeeded, int error);

/* Reads a string, which may be NULL, to its end, so that a sanitizer checks it. */
void touch(const char* text);

void query_type(ctf_dict_t* dict, ctf_id_t type);
void survey_type(ctf_dict_t* dict, ctf_id_t type);
/* Returns a part of the first, or of both, or NULL. */
ctf_dict_t* survey_dicts(ctf_dict_t* dict, ctf_dict_t* other, unsigned choices);
void query_dict(ctf_dict_t* dict);
void dump_dict(ctf_dict_t* dict);
void drain_messages(ctf_dict_t* dict);
void print_messages(ctf_dict_t* dict);

/* Does the chosen job: queries, a dump, copies, additions, or a write that is read back. */
void exercise_dict(ctf_dict_t* dict, unsigned choices);

/* Exercises the first members, or links them. Closes the archive, which may be NULL. Returns the
   number of members that opened. */
unsigned exercise_archive(ctf_archive_t* archive, unsigned choices);

/* A CTF_EXT_COMBINE_ value, which is also the CTF_DWARF_ one. */
unsigned chosen_form(unsigned choices);

/* For what a converter gave: writes it as CTF and as BTF, and then does as exercise_archive. */
unsigned exercise_result(ctf_archive_t* archive, int error, unsigned choices);

#endif
