/* The library under test, loaded by path so that one binary measures every implementation. */

#ifndef BENCH_LIBRARY_H
#define BENCH_LIBRARY_H

#include <ctf-ext.h>

/* clang-format off */
#define READING_FUNCTIONS(X) \
  X(ctf_arc_bufopen) X(ctf_arc_close) X(ctf_dict_open) X(ctf_dict_close) \
  X(ctf_errno) X(ctf_errmsg) X(ctf_type_next) X(ctf_type_kind) \
  X(ctf_type_name_raw) X(ctf_type_aname) X(ctf_type_size) X(ctf_type_align) \
  X(ctf_type_reference) X(ctf_member_next) X(ctf_member_info) X(ctf_lookup_by_name) \
  X(ctf_dump)

#define BUILDING_FUNCTIONS(X) \
  X(ctf_add_integer) X(ctf_add_struct) X(ctf_add_member) X(ctf_add_pointer) \
  X(ctf_add_typedef) X(ctf_write_mem)

#define LINKING_FUNCTIONS(X) \
  X(ctf_link_add_ctf) X(ctf_link) X(ctf_link_write) X(ctf_archive_next)

#define MERGING_FUNCTIONS(X) X(ctf_ext_merge) X(ctf_ext_write)

#define BTF_FUNCTIONS(X) X(ctf_ext_open) X(ctf_import)
/* clang-format on */

struct library {
#define DECLARE(name) __typeof__(name)* name;
  READING_FUNCTIONS(DECLARE)
  BUILDING_FUNCTIONS(DECLARE)
  LINKING_FUNCTIONS(DECLARE)
  MERGING_FUNCTIONS(DECLARE)
  BTF_FUNCTIONS(DECLARE)
  DECLARE(ctf_create)
#undef DECLARE
};

enum ability { READING, BUILDING, LINKING, MERGING, BTF };

/* The exit status that tells the driver that the library lacks a function. */
enum { EXIT_UNAVAILABLE = 77 };

extern struct library lib;

/* These exit on failure. */
void* open_library(const char* path);
void* find_function(void* handle, const char* name);

/* Fills `lib` with the reading functions and those that `needed` adds, or exits. */
void load_library(const char* path, enum ability needed);

#endif
