/* The workloads. Each prepares its input untimed, then times its work `repeat` times. */

#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include <ctf-api.h>
#include <stdbool.h>
#include <stdint.h>

struct options {
  const char* input;  /* A dict, an archive or BTF; for a link or merge, a list of them. */
  const char* output; /* Where a link or merge saves its result, or NULL. */
  size_t repeat;
  size_t structs;
  size_t threads;
  const char* struct_name;
  bool is_libbpf;
  const struct btf_side* side; /* For the BTF workloads. */
};

/* A checksum covers only what every correct or GNU-compatible library agrees on. */
struct result {
  double seconds;
  uint64_t checksum;
  size_t output_size; /* Of a link or merge. */
};

/* The faster of the two; a `best` of zero seconds means that there is none yet. */
static inline struct result faster(struct result best, struct result next) {
  return best.seconds > 0 && best.seconds < next.seconds ? best : next;
}

struct result run_open(const struct options* options);
struct result run_lookup(const struct options* options);
struct result run_threads(const struct options* options);
struct result run_walk(const struct options* options);
struct result run_aname(const struct options* options);
struct result run_dump(const struct options* options);
struct result run_build(const struct options* options);
struct result run_link(const struct options* options);
struct result run_merge(const struct options* options);
struct result run_btf_open(const struct options* options);
struct result run_btf_open_last(const struct options* options);
struct result run_btf_lookup(const struct options* options);
struct result run_btf_merge(const struct options* options);
struct result run_btf_merge_files(const struct options* options);

/* Visits every type and member, and returns their checksum. */
uint64_t walk_types(ctf_dict_t* dict);

#endif
