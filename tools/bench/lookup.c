/* Workloads that find members by name: open, lookup and threads. */

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "library.h"
#include "support.h"
#include "workloads.h"

/* Enough passes over the queries that starting threads and building indexes do not dominate. */
enum { THREADED_PASSES = 16 };

struct query {
  char* type;
  char* member;
};

struct queries {
  struct query* items;
  size_t count;
};

/* One thread's part of the queries. */
struct share {
  pthread_t thread;
  ctf_dict_t* dict;
  struct queries queries;
  uint64_t checksum;
};

/* Lists the named members of every visible, tagged struct and union. */
static struct queries list_members(struct bytes file) {
  const struct opened opened = open_dict(file);
  struct queries queries = {NULL, 0};
  size_t capacity = 0;
  ctf_next_t* types = NULL;
  ctf_id_t type = 0;
  while ((type = lib.ctf_type_next(opened.dict, &types, NULL, 0)) != CTF_ERR) {
    const int kind = lib.ctf_type_kind(opened.dict, type);
    const char* tag = lib.ctf_type_name_raw(opened.dict, type);
    if (!has_members(kind) || !tag || !tag[0]) {
      continue;
    }
    const char* keyword = kind == CTF_K_STRUCT ? "struct" : "union";
    ctf_next_t* members = NULL;
    const char* member = NULL;
    while (lib.ctf_member_next(opened.dict, type, &members, &member, NULL, 0) >= 0) {
      if (!member[0]) {
        continue;
      }
      if (queries.count == capacity) {
        capacity = (capacity * 2) + 1;
        queries.items = resize_array(queries.items, capacity, sizeof *queries.items);
      }
      queries.items[queries.count++] =
          (struct query){format_text("%s %s", keyword, tag), format_text("%s", member)};
    }
    expect_end("ctf_member_next", opened.dict);
  }
  expect_end("ctf_type_next", opened.dict);
  close_dict(opened);
  if (queries.count == 0) {
    fail("nothing to look up", "the dict has no tagged struct or union with members");
  }
  return queries;
}

/* Copies the names in query order, so that the caller's own cache misses are not measured. */
static struct queries pack(struct queries queries) {
  size_t size = queries.count * sizeof *queries.items;
  for (size_t i = 0; i < queries.count; i++) {
    size += strlen(queries.items[i].type) + strlen(queries.items[i].member) + 2;
  }
  struct query* packed = resize_array(NULL, size, 1);
  char* text = (char*)(packed + queries.count);
  for (size_t i = 0; i < queries.count; i++) {
    packed[i].type = text;
    packed[i].member = stpcpy(text, queries.items[i].type) + 1;
    text = stpcpy(packed[i].member, queries.items[i].member) + 1;
    free(queries.items[i].type);
    free(queries.items[i].member);
  }
  free(queries.items);
  return (struct queries){packed, queries.count};
}

/* A plain sum, so that it does not depend on how threads share the queries. */
static uint64_t find_members(ctf_dict_t* dict, struct queries queries) {
  uint64_t checksum = 0;
  for (size_t i = 0; i < queries.count; i++) {
    const struct query* query = &queries.items[i];
    const ctf_id_t type = lib.ctf_lookup_by_name(dict, query->type);
    ctf_membinfo_t info;
    if (type != CTF_ERR && lib.ctf_member_info(dict, type, query->member, &info) == 0) {
      checksum += type + info.ctm_type;
    }
  }
  return checksum;
}

static struct result time_open(const struct options* options, struct bytes file,
                               struct queries queries) {
  (void)options;
  const double start = now();
  const struct opened opened = open_dict(file);
  const uint64_t checksum = find_members(opened.dict, (struct queries){queries.items, 1});
  close_dict(opened);
  return (struct result){now() - start, checksum, 0};
}

static struct result time_lookup(const struct options* options, struct bytes file,
                                 struct queries queries) {
  (void)options;
  const struct opened opened = open_dict(file);
  const double start = now();
  const uint64_t checksum = find_members(opened.dict, queries);
  const struct result result = {now() - start, checksum, 0};
  close_dict(opened);
  return result;
}

static void* run_share(void* argument) {
  struct share* share = argument;
  for (int pass = 0; pass < THREADED_PASSES; pass++) {
    share->checksum += find_members(share->dict, share->queries);
  }
  return NULL;
}

static struct result time_threads(const struct options* options, struct bytes file,
                                  struct queries queries) {
  const struct opened opened = open_dict(file);
  struct share* shares = resize_array(NULL, options->threads, sizeof *shares);
  const double start = now();
  for (size_t i = 0; i < options->threads; i++) {
    const size_t first = queries.count * i / options->threads;
    const size_t end = queries.count * (i + 1) / options->threads;
    shares[i] =
        (struct share){.dict = opened.dict, .queries = {queries.items + first, end - first}};
    const int error = pthread_create(&shares[i].thread, NULL, run_share, &shares[i]);
    if (error != 0) {
      fail("cannot start a thread", strerror(error));
    }
  }
  uint64_t checksum = 0;
  for (size_t i = 0; i < options->threads; i++) {
    pthread_join(shares[i].thread, NULL);
    checksum += shares[i].checksum;
  }
  const struct result result = {now() - start, checksum, 0};
  free(shares);
  close_dict(opened);
  return result;
}

typedef struct result timer(const struct options*, struct bytes, struct queries);

static struct result time_queries(const struct options* options, timer* time_once) {
  const struct bytes file = map_file(options->input);
  struct queries queries = list_members(file);
  shuffle(queries.items, queries.count, sizeof *queries.items);
  queries = pack(queries);
#ifdef __GLIBC__
  /* Otherwise the first large allocation that is timed pays for merging what was just freed. */
  malloc_trim(0);
#endif
  struct result best = {0};
  for (size_t i = 0; i < options->repeat; i++) {
    best = faster(best, time_once(options, file, queries));
  }
  free(queries.items);
  unmap_file(file);
  return best;
}

struct result run_open(const struct options* options) {
  return time_queries(options, time_open);
}

struct result run_lookup(const struct options* options) {
  return time_queries(options, time_lookup);
}

struct result run_threads(const struct options* options) {
  return time_queries(options, time_threads);
}
