/* The steps of the BTF workloads, as each library takes them. They exit on failure. */

#ifndef BENCH_BTF_SIDE_H
#define BENCH_BTF_SIDE_H

#include "support.h"

#define STRUCT_PREFIX "struct "

struct btf_side {
  void* (*open)(const char* path);
  /* The name starts with STRUCT_PREFIX. Returns the struct's ID in the file. */
  uint32_t (*find_struct)(void* file, const char* name);
  void (*close)(void* file);

  /* Opens a kernel and then its modules, and does all that must come before the merge proper. */
  void* (*start_merge)(struct paths paths);
  void (*merge)(void* job);
  /* The bytes last until end_merge. */
  struct bytes (*write_merged)(void* job);
  void (*end_merge)(void* job);
};

/* Needs load_library first. */
extern const struct btf_side libctf_side;

const struct btf_side* load_libbpf(const char* path);

#endif
