/* The workload that links a list of dicts into a compressed archive. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "library.h"
#include "support.h"
#include "workloads.h"

/* The size above which ld has a dict compressed. */
enum { COMPRESSION_THRESHOLD = 4096 };

struct input {
  char* path;
  struct bytes file;
};

struct inputs {
  struct input* items;
  size_t count;
};

static struct inputs read_list(const char* path) {
  FILE* list = fopen(path, "re");
  if (!list) {
    fail(path, strerror(errno));
  }
  struct inputs inputs = {NULL, 0};
  char* line = NULL;
  size_t capacity = 0;
  while (getline(&line, &capacity, list) > 0) {
    line[strcspn(line, "\n")] = '\0';
    inputs.items = resize_array(inputs.items, inputs.count + 1, sizeof *inputs.items);
    inputs.items[inputs.count++] = (struct input){.path = format_text("%s", line)};
  }
  if (ferror(list) || fclose(list) != 0) {
    fail(path, strerror(errno));
  }
  if (inputs.count == 0) {
    fail(path, "lists no inputs");
  }
  free(line);
  return inputs;
}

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

static uint64_t count_members(struct bytes linked) {
  ctf_archive_t* archive = open_archive(linked, "the linked archive");
  const size_t count = lib.ctf_archive_count(archive);
  lib.ctf_arc_close(archive);
  return count;
}

static void save(struct bytes linked, const char* path) {
  char* partial = format_text("%s.partial", path);
  FILE* file = fopen(partial, "we");
  if (!file || fwrite(linked.data, 1, linked.size, file) != linked.size || fclose(file) != 0 ||
      rename(partial, path) != 0) {
    const int error = errno;
    (void)remove(partial);
    fail(path, strerror(error));
  }
  free(partial);
}

struct result run_link(const struct options* options) {
  const struct inputs inputs = read_list(options->input);
  struct result best = {0, 0};
  for (size_t i = 0; i < options->repeat; i++) {
    const double start = now();
    const struct bytes linked = link_inputs(inputs);
    const double seconds = now() - start;
    best = faster(best, (struct result){seconds, count_members(linked)});
    if (options->output) {
      save(linked, options->output);
    }
    free(linked.data);
  }
  for (size_t i = 0; i < inputs.count; i++) {
    free(inputs.items[i].path);
  }
  free(inputs.items);
  return best;
}
