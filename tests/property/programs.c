#include "programs.h"

#include "random_unit.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = 48, RANDOM_UNITS = 8 };

ctf_archive_t* open_archive(const file_t* file) {
  int error = 0;
  ctf_archive_t* archive = file->path != NULL ? ctf_open(file->path, NULL, &error)
                                              : ctf_arc_bufopen(&file->bytes, NULL, NULL, &error);
  if (archive == NULL) {
    fail("cannot open %s: %s", file->path != NULL ? file->path : "a buffer", ctf_errmsg(error));
  }
  return archive;
}

const char* group_name(size_t file, size_t group_size) {
  static char name[NAME_SIZE];
  snprintf(name, sizeof name, "group%zu", file / group_size);
  return name;
}

file_t link_files(const file_t* files, size_t count, int flags, size_t group_size) {
  ctf_dict_t* output = create_dict(NULL);
  bool ok = true;
  for (size_t i = 0; ok && i < count; ++i) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%zu.o", i);
    ok = ctf_link_add_ctf(output, open_archive(&files[i]), name) == 0 &&
         (group_size == 0 || ctf_link_add_cu_mapping(output, name, group_name(i, group_size)) == 0);
  }
  file_t result = {NULL, {".ctf", NULL, 0, 1}};
  if (ok && ctf_link(output, flags | CTF_LINK_NO_FILTER_REPORTED_SYMS) == 0) {
    result.bytes.cts_data = ctf_link_write(output, &result.bytes.cts_size, NEVER_COMPRESS);
  }
  if (result.bytes.cts_data == NULL) {
    fail("cannot link: %s", ctf_errmsg(ctf_errno(output)));
  }
  ctf_dict_close(output);
  return result;
}

static void read_and_check(program_t program, void (*check)(const program_t*)) {
  for (size_t i = 0; i < program.file_count; ++i) {
    add_archive(&program.graph, open_archive(&program.files[i]));
  }
  program.partition = partition_types(&program.graph, FORWARDS_RESOLVE);
  check(&program);
  free_partition(&program.partition);
  free_graph(&program.graph);
}

static void check_in_stages(program_t program, int flags, void (*check)(const program_t*)) {
  read_and_check(program, check);
  /* The link of one file has a parent and a child of one CU name, which hides whose child is whose.
   */
  if (program.file_count < 3) {
    return;
  }

  char title[NAME_SIZE];
  snprintf(title, sizeof title, "%s, partly linked", program.title);
  const size_t last = program.file_count - 1;
  const file_t files[] = {link_files(program.files, last, flags, 0), program.files[last]};
  read_and_check((program_t){.title = title, .files = files, .file_count = 2}, check);
  free((void*)files[0].bytes.cts_data);
}

static void check_random(unsigned seed, void (*check)(const program_t*)) {
  file_t files[RANDOM_UNITS] = {0};
  const unsigned count = 2 + seed % (RANDOM_UNITS - 1);
  for (unsigned i = 0; i < count; ++i) {
    ctf_dict_t* unit = random_unit(seed, i);
    set_foreign_order((seed + i) % 5 == 0);
    files[i].bytes.cts_name = ".ctf";
    files[i].bytes.cts_data = ctf_write_mem(unit, &files[i].bytes.cts_size, NEVER_COMPRESS);
    ctf_dict_close(unit);
  }
  char title[NAME_SIZE];
  snprintf(title, sizeof title, "seed %u", seed);
  check_in_stages((program_t){.title = title, .files = files, .file_count = count},
                  seed % 3 == 0 ? CTF_LINK_SHARE_DUPLICATED : CTF_LINK_SHARE_UNCONFLICTED, check);
  for (unsigned i = 0; i < count; ++i) {
    free((void*)files[i].bytes.cts_data);
  }
}

static void check_files(size_t count, char** words, void (*check)(const program_t*)) {
  file_t* files = allocate(count, sizeof *files);
  program_t program = {.title = "the files", .files = files, .shared_tags = words};
  for (size_t i = 0; i < count; ++i) {
    if (program.file_count == 0 && strncmp(words[i], "struct ", strlen("struct ")) == 0) {
      ++program.shared_tag_count;
    } else {
      files[program.file_count++].path = words[i];
    }
  }
  if (program.file_count < 2) {
    fail("a program needs two files");
  }
  check_in_stages(program, CTF_LINK_SHARE_UNCONFLICTED, check);
  free(files);
}

void for_each_program(int count, char** arguments, void (*check)(const program_t*)) {
  if (count == 2 && strcmp(arguments[0], "random") == 0) {
    for (unsigned seed = 1; seed <= strtoul(arguments[1], NULL, 10); ++seed) {
      check_random(seed, check);
    }
  } else if (count > 0 && strcmp(arguments[0], "files") == 0) {
    check_files(count - 1, arguments + 1, check);
  } else {
    fail("the arguments are: random COUNT | files ['struct TAG']... FILE...");
  }
}
