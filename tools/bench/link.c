/* The workloads that link a list of dicts into a compressed archive, and merge them into one. */

#include <stdlib.h>

#include "library.h"
#include "support.h"
#include "workloads.h"

/* The size above which ld has a dict compressed. */
enum { COMPRESSION_THRESHOLD = 4096 };

struct input {
  const char* path;
  struct bytes file;
};

struct inputs {
  struct input* items;
  size_t count;
};

static struct bytes link_inputs(struct inputs inputs) {
  ctf_dict_t* dict = create_dict();
  for (size_t i = 0; i < inputs.count; i++) {
    struct input* input = &inputs.items[i];
    input->file = map_file(input->path);
    /* The output dict takes the archive over and closes it. */
    if (lib.ctf_link_add_ctf(dict, open_archive(input->file, input->path), input->path) != 0) {
      fail_on_dict(input->path, dict);
    }
  }
  if (lib.ctf_link(dict, CTF_LINK_NO_FILTER_REPORTED_SYMS) != 0) {
    fail_on_dict("ctf_link", dict);
  }
  struct bytes linked = {NULL, 0};
  linked.data = lib.ctf_link_write(dict, &linked.size, COMPRESSION_THRESHOLD);
  if (!linked.data) {
    fail_on_dict("ctf_link_write", dict);
  }
  lib.ctf_dict_close(dict);
  for (size_t i = 0; i < inputs.count; i++) {
    unmap_file(inputs.items[i].file);
  }
  return linked;
}

static struct bytes merge_inputs(struct inputs inputs) {
  ctf_dict_t** dicts = NULL;
  size_t count = 0;
  int error = 0;
  for (size_t i = 0; i < inputs.count; i++) {
    struct input* input = &inputs.items[i];
    input->file = map_file(input->path);
    ctf_archive_t* archive = open_archive(input->file, input->path);
    ctf_next_t* next = NULL;
    for (ctf_dict_t* dict; (dict = lib.ctf_archive_next(archive, &next, NULL, 0, &error));) {
      dicts = resize_array(dicts, count + 1, sizeof(ctf_dict_t*));
      dicts[count++] = dict;
    }
    if (error != ECTF_NEXT_END) {
      fail(input->path, lib.ctf_errmsg(error));
    }
    lib.ctf_arc_close(archive);
  }
  ctf_dict_t* dict = lib.ctf_ext_merge(dicts, count, &error);
  if (!dict) {
    fail("ctf_ext_merge", lib.ctf_errmsg(error));
  }
  for (size_t i = 0; i < count; i++) {
    lib.ctf_dict_close(dicts[i]);
  }
  free(dicts);
  for (size_t i = 0; i < inputs.count; i++) {
    unmap_file(inputs.items[i].file);
  }
  struct bytes merged = {NULL, 0};
  merged.data = lib.ctf_ext_write(dict, NULL, &merged.size);
  if (!merged.data) {
    fail_on_dict("ctf_ext_write", dict);
  }
  lib.ctf_dict_close(dict);
  return merged;
}

static void hash_tags(ctf_dict_t* dict, struct hashes* hashes) {
  ctf_next_t* next = NULL;
  ctf_id_t type = 0;
  while ((type = lib.ctf_type_next(dict, &next, NULL, 1)) != CTF_ERR) {
    if (!has_members(lib.ctf_type_kind(dict, type))) {
      continue;
    }
    const char* tag = lib.ctf_type_name_raw(dict, type);
    add_hash(hashes, hash_text(tag ? tag : ""));
  }
  expect_end("ctf_type_next", dict);
}

/* Covers the set of struct and union tags: releases differ in which dict each one goes to. */
static uint64_t checksum_tags(struct bytes linked) {
  ctf_archive_t* archive = open_archive(linked, "the linked archive");
  struct hashes hashes = {0};
  ctf_next_t* next = NULL;
  ctf_dict_t* dict = NULL;
  int error = 0;
  while ((dict = lib.ctf_archive_next(archive, &next, NULL, 0, &error))) {
    hash_tags(dict, &hashes);
    lib.ctf_dict_close(dict);
  }
  if (error != ECTF_NEXT_END) {
    fail("ctf_archive_next", lib.ctf_errmsg(error));
  }
  lib.ctf_arc_close(archive);
  return checksum_set(hashes);
}

static struct result time_inputs(const struct options* options,
                                 struct bytes combine(struct inputs)) {
  const struct paths paths = read_list(options->input);
  const struct inputs inputs = {resize_array(NULL, paths.count, sizeof *inputs.items), paths.count};
  for (size_t i = 0; i < paths.count; i++) {
    inputs.items[i].path = paths.items[i];
  }
  struct result best = {0};
  for (size_t i = 0; i < options->repeat; i++) {
    const double start = now();
    const struct bytes linked = combine(inputs);
    const double seconds = now() - start;
    best = faster(best, (struct result){seconds, checksum_tags(linked), linked.size});
    if (options->output) {
      save(linked, options->output);
    }
    free(linked.data);
  }
  free(inputs.items);
  free_list(paths);
  return best;
}

struct result run_link(const struct options* options) {
  return time_inputs(options, link_inputs);
}

struct result run_merge(const struct options* options) {
  return time_inputs(options, merge_inputs);
}
