/* This library's side of the BTF workloads. */

#include <stdlib.h>

#include "btf_side.h"
#include "library.h"

struct job {
  ctf_dict_t** dicts;
  size_t count;
  ctf_dict_t* merged;
  struct bytes written;
};

static void* open_file(const char* path) {
  int error = 0;
  ctf_archive_t* archive = lib.ctf_ext_open(path, CTF_EXT_FROM_ANY, &error);
  ctf_dict_t* dict = archive ? lib.ctf_dict_open(archive, NULL, &error) : NULL;
  if (!dict) {
    fail(path, lib.ctf_errmsg(error));
  }
  lib.ctf_arc_close(archive);
  return dict;
}

static uint32_t find_struct(void* dict, const char* name) {
  const ctf_id_t type = lib.ctf_lookup_by_name(dict, name);
  if (type == CTF_ERR) {
    fail_on_dict(name, dict);
  }
  return (uint32_t)type;
}

static void close_file(void* dict) { lib.ctf_dict_close(dict); }

static void* start_merge(struct paths paths) {
  struct job* job = resize_array(NULL, 1, sizeof *job);
  *job = (struct job){.dicts = resize_array(NULL, paths.count, sizeof(ctf_dict_t*)),
                      .count = paths.count};
  for (size_t i = 0; i < paths.count; i++) {
    job->dicts[i] = open_file(paths.items[i]);
    if (i > 0 && lib.ctf_import(job->dicts[i], job->dicts[0]) != 0) {
      fail_on_dict(paths.items[i], job->dicts[i]);
    }
  }
  return job;
}

static void merge(void* argument) {
  struct job* job = argument;
  int error = 0;
  job->merged = lib.ctf_ext_merge(job->dicts, job->count, &error);
  if (!job->merged) {
    fail("ctf_ext_merge", lib.ctf_errmsg(error));
  }
}

static struct bytes write_merged(void* argument) {
  struct job* job = argument;
  const ctf_ext_write_options_t options = {.size = sizeof options, .format = CTF_EXT_FORMAT_BTF};
  job->written.data = lib.ctf_ext_write(job->merged, &options, &job->written.size);
  if (!job->written.data) {
    fail_on_dict("ctf_ext_write", job->merged);
  }
  return job->written;
}

static void end_merge(void* argument) {
  struct job* job = argument;
  free(job->written.data);
  lib.ctf_dict_close(job->merged);
  while (job->count > 0) {
    lib.ctf_dict_close(job->dicts[--job->count]);
  }
  free(job->dicts);
  free(job);
}

const struct btf_side libctf_side = {open_file, find_struct,  close_file, start_merge,
                                     merge,     write_merged, end_merge};
