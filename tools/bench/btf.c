/* The workloads on a kernel's BTF. Both libraries go through the same steps and checks. */

#include <stdlib.h>
#include <string.h>

#include "btf_records.h"
#include "btf_side.h"
#include "workloads.h"

/* A name with STRUCT_PREFIX, and the answer that a library gave. */
struct query {
  char* name;
  uint32_t found;
};

static uint64_t check_answer(const struct records* records, struct query query) {
  const char* name = struct_name(records, query.found);
  if (!name || strcmp(name, query.name + strlen(STRUCT_PREFIX)) != 0) {
    fail(query.name, "the library found another type");
  }
  return query.found;
}

/* In the file's order. Stores their number, which is at least 1. */
static const char** list_structs(const struct records* records, size_t* count) {
  const char** names = resize_array(NULL, records->end_id, sizeof *names);
  *count = 0;
  for (uint32_t id = records->first_id; id < records->end_id; id++) {
    names[*count] = struct_name(records, id);
    *count += names[*count] != NULL;
  }
  if (*count == 0) {
    fail("nothing to look up", "the file has no struct with a name");
  }
  return names;
}

static struct result time_open(const struct options* options, const struct records* records,
                               const char* name) {
  struct query query = {format_text(STRUCT_PREFIX "%s", name), 0};
  struct result best = {0};
  for (size_t i = 0; i < options->repeat; i++) {
    const double start = now();
    void* file = options->side->open(options->input);
    query.found = options->side->find_struct(file, query.name);
    options->side->close(file);
    const double seconds = now() - start;
    best = faster(best, (struct result){seconds, check_answer(records, query), 0});
  }
  free(query.name);
  return best;
}

static struct result time_lookup(const struct options* options, const struct records* records,
                                 const char** names, size_t count) {
  shuffle(names, count, sizeof *names);
  struct query* queries = resize_array(NULL, count, sizeof *queries);
  for (size_t i = 0; i < count; i++) {
    queries[i] = (struct query){format_text(STRUCT_PREFIX "%s", names[i]), 0};
  }
  struct result best = {0};
  for (size_t run = 0; run < options->repeat; run++) {
    void* file = options->side->open(options->input);
    const double start = now();
    for (size_t i = 0; i < count; i++) {
      queries[i].found = options->side->find_struct(file, queries[i].name);
    }
    struct result result = {now() - start, 0, 0};
    options->side->close(file);
    for (size_t i = 0; i < count; i++) {
      result.checksum = mix(result.checksum, check_answer(records, queries[i]));
    }
    best = faster(best, result);
  }
  for (size_t i = 0; i < count; i++) {
    free(queries[i].name);
  }
  free(queries);
  return best;
}

enum wanted { ONE_STRUCT, LAST_STRUCT, ALL_STRUCTS };

static struct result time_structs(const struct options* options, enum wanted wanted) {
  const struct bytes file = map_file(options->input);
  struct records records = read_records(file, NULL, options->input);
  size_t count = 0;
  const char** names = list_structs(&records, &count);
  const char* one = wanted == LAST_STRUCT ? names[count - 1] : options->struct_name;
  const struct result result = wanted == ALL_STRUCTS ? time_lookup(options, &records, names, count)
                                                     : time_open(options, &records, one);
  free(names);
  free_records(&records);
  unmap_file(file);
  return result;
}

struct result run_btf_open(const struct options* options) {
  return time_structs(options, ONE_STRUCT);
}

struct result run_btf_open_last(const struct options* options) {
  return time_structs(options, LAST_STRUCT);
}

struct result run_btf_lookup(const struct options* options) {
  return time_structs(options, ALL_STRUCTS);
}

static uint64_t checksum_inputs(struct paths paths) {
  struct hashes hashes = {0};
  const struct bytes kernel_file = map_file(paths.items[0]);
  struct records kernel = read_records(kernel_file, NULL, paths.items[0]);
  hash_definitions(&kernel, &hashes);
  for (size_t i = 1; i < paths.count; i++) {
    const struct bytes file = map_file(paths.items[i]);
    struct records module = read_records(file, &kernel, paths.items[i]);
    hash_definitions(&module, &hashes);
    free_records(&module);
    unmap_file(file);
  }
  free_records(&kernel);
  unmap_file(kernel_file);
  return checksum_set(hashes);
}

static uint64_t check_merged(struct bytes merged, struct paths paths) {
  struct records records = read_records(merged, NULL, "the merged BTF");
  struct hashes hashes = {0};
  hash_definitions(&records, &hashes);
  const uint64_t checksum = checksum_set(hashes);
  if (checksum != checksum_inputs(paths)) {
    fail("the merged BTF", "its definitions are not those of the inputs");
  }
  if (has_repeated_types(&records)) {
    fail("the merged BTF", "it repeats a type");
  }
  free_records(&records);
  return checksum;
}

static struct result time_merge(const struct options* options, bool is_whole_job) {
  const struct btf_side* side = options->side;
  const struct paths paths = read_list(options->input);
  struct result best = {0};
  for (size_t i = 0; i < options->repeat; i++) {
    const double start = now();
    void* job = side->start_merge(paths);
    const double opened = now();
    side->merge(job);
    const double merged = now();
    const struct bytes written = side->write_merged(job);
    const double seconds = is_whole_job ? now() - start : merged - opened;
    best = faster(best, (struct result){seconds, check_merged(written, paths), written.size});
    if (options->output) {
      save(written, options->output);
    }
    side->end_merge(job);
  }
  free_list(paths);
  return best;
}

struct result run_btf_merge(const struct options* options) {
  return time_merge(options, false);
}

struct result run_btf_merge_files(const struct options* options) {
  return time_merge(options, true);
}
