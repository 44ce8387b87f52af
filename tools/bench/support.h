/* What the workloads share. Every function here exits with a message on failure. */

#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <ctf-api.h>
#include <stdbool.h>
#include <stdint.h>

struct bytes {
  void* data;
  size_t size;
};

struct paths {
  char** items;
  size_t count;
};

struct hashes {
  uint64_t* items;
  size_t count;
  size_t capacity;
};

/* A dict and the archive that it came from. */
struct opened {
  ctf_archive_t* archive;
  ctf_dict_t* dict;
};

__attribute__((noreturn)) void fail(const char* what, const char* why);
__attribute__((noreturn)) void fail_on_dict(const char* what, ctf_dict_t* dict);
__attribute__((format(printf, 1, 2))) char* format_text(const char* format, ...);
void* resize_array(void* array, size_t count, size_t element_size);

/* Seconds on the monotonic clock. */
double now(void);

struct bytes map_file(const char* path);
void unmap_file(struct bytes file);
void save(struct bytes bytes, const char* path);

/* Reads a file with one path a line, and at least one. */
struct paths read_list(const char* path);
void free_list(struct paths paths);

/* A fixed generator gives every library the same order. */
void shuffle(void* array, size_t count, size_t element_size);

uint64_t hash_text(const char* text);
void add_hash(struct hashes* hashes, uint64_t hash);
void keep_distinct(struct hashes* hashes);
/* Depends on neither their order nor their repeats. Frees them. */
uint64_t checksum_set(struct hashes hashes);

ctf_archive_t* open_archive(struct bytes bytes, const char* name);
struct opened open_dict(struct bytes bytes);
void close_dict(struct opened opened);
ctf_dict_t* create_dict(void);

/* Fails unless the iteration that just stopped on `dict` reached its end. */
void expect_end(const char* what, ctf_dict_t* dict);

/* Folds `value` into a checksum that depends on order. */
static inline uint64_t mix(uint64_t checksum, uint64_t value) {
  return (checksum * 1000003U) + value;
}

static inline bool has_members(int kind) { return kind == CTF_K_STRUCT || kind == CTF_K_UNION; }

#endif
