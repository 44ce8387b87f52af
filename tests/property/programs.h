/* The sets of files that links and merges are tried on. */

#ifndef TESTS_PROPERTY_PROGRAMS_H
#define TESTS_PROPERTY_PROGRAMS_H

#include "partition.h"

typedef struct file {
  const char* path; /* NULL for one in memory. */
  ctf_sect_t bytes;
} file_t;

typedef struct program {
  const char* title;
  const file_t* files;
  size_t file_count;
  /* Tags, such as "struct s", whose definitions must come out as one. */
  char** shared_tags;
  size_t shared_tag_count;
  graph_t graph;
  partition_t partition; /* Made with FORWARDS_RESOLVE. */
} program_t;

ctf_archive_t* open_archive(const file_t* file);

/* With a group size other than 0, that many files at a time are mapped to one CU. The caller frees
   the bytes. */
file_t link_files(const file_t* files, size_t count, int flags, size_t group_size);
/* The CU that link_files maps a file to. The text lasts until the next call. */
const char* group_name(size_t file, size_t group_size);

/* Calls check on each program that the arguments name, and again with most of its files replaced by
   their link. The arguments are "random COUNT" or "files [struct TAG]... FILE...", where each
   "struct TAG" is one argument. */
void for_each_program(int count, char** arguments, void (*check)(const program_t*));

#endif
