/* Failure, time, files, checksums and dict handles for the workloads. */

#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "library.h"

void fail(const char* what, const char* why) {
  (void)fprintf(stderr, "bench-worker: %s: %s\n", what, why);
  exit(EXIT_FAILURE);
}

void fail_on_dict(const char* what, ctf_dict_t* dict) {
  fail(what, lib.ctf_errmsg(lib.ctf_errno(dict)));
}

char* format_text(const char* format, ...) {
  char* text = NULL;
  va_list arguments;
  va_start(arguments, format);
  const int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0) {
    fail("cannot format a name", strerror(errno));
  }
  return text;
}

void* resize_array(void* array, size_t count, size_t element_size) {
  void* resized = reallocarray(array, count, element_size);
  if (!resized) {
    fail("cannot allocate", strerror(errno));
  }
  return resized;
}

double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + ((double)time.tv_nsec / 1e9);
}

struct bytes map_file(const char* path) {
  struct stat status;
  const int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0 || fstat(fd, &status) != 0) {
    fail(path, strerror(errno));
  }
  if (!S_ISREG(status.st_mode) || status.st_size == 0) {
    fail(path, "empty, or not a regular file");
  }
  const size_t size = (size_t)status.st_size;
  void* data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
  if (data == MAP_FAILED) {
    fail(path, strerror(errno));
  }
  close(fd);
  return (struct bytes){data, size};
}

void unmap_file(struct bytes file) { munmap(file.data, file.size); }

void save(struct bytes bytes, const char* path) {
  char* partial = format_text("%s.partial", path);
  FILE* file = fopen(partial, "we");
  if (!file || fwrite(bytes.data, 1, bytes.size, file) != bytes.size || fclose(file) != 0 ||
      rename(partial, path) != 0) {
    const int error = errno;
    (void)remove(partial);
    fail(path, strerror(error));
  }
  free(partial);
}

struct paths read_list(const char* path) {
  FILE* list = fopen(path, "re");
  if (!list) {
    fail(path, strerror(errno));
  }
  struct paths paths = {NULL, 0};
  char* line = NULL;
  size_t capacity = 0;
  while (getline(&line, &capacity, list) > 0) {
    line[strcspn(line, "\n")] = '\0';
    paths.items = resize_array(paths.items, paths.count + 1, sizeof *paths.items);
    paths.items[paths.count++] = format_text("%s", line);
  }
  if (ferror(list) || fclose(list) != 0) {
    fail(path, strerror(errno));
  }
  if (paths.count == 0) {
    fail(path, "lists no inputs");
  }
  free(line);
  return paths;
}

void free_list(struct paths paths) {
  for (size_t i = 0; i < paths.count; i++) {
    free(paths.items[i]);
  }
  free(paths.items);
}

void shuffle(void* array, size_t count, size_t element_size) {
  char* bytes = array;
  uint64_t state = 1;
  for (size_t left = count; left > 1; left--) {
    state = (state * 6364136223846793005U) + 1;
    char* chosen = bytes + ((size_t)(state >> 33U) % left * element_size);
    char* last = bytes + ((left - 1) * element_size);
    for (size_t i = 0; i < element_size; i++) {
      const char byte = last[i];
      last[i] = chosen[i];
      chosen[i] = byte;
    }
  }
}

uint64_t hash_text(const char* text) {
  uint64_t hash = 0;
  for (; *text; text++) {
    hash = mix(hash, (unsigned char)*text);
  }
  return hash;
}

void add_hash(struct hashes* hashes, uint64_t hash) {
  if (hashes->count == hashes->capacity) {
    hashes->capacity = (hashes->capacity * 2) + 1;
    hashes->items = resize_array(hashes->items, hashes->capacity, sizeof *hashes->items);
  }
  hashes->items[hashes->count++] = hash;
}

static int compare_hashes(const void* left, const void* right) {
  const uint64_t a = *(const uint64_t*)left;
  const uint64_t b = *(const uint64_t*)right;
  return (a > b) - (a < b);
}

void keep_distinct(struct hashes* hashes) {
  if (hashes->count == 0) {
    return;
  }
  qsort(hashes->items, hashes->count, sizeof *hashes->items, compare_hashes);
  size_t kept = 1;
  for (size_t i = 1; i < hashes->count; i++) {
    if (hashes->items[i] != hashes->items[kept - 1]) {
      hashes->items[kept++] = hashes->items[i];
    }
  }
  hashes->count = kept;
}

uint64_t checksum_set(struct hashes hashes) {
  keep_distinct(&hashes);
  uint64_t checksum = 0;
  for (size_t i = 0; i < hashes.count; i++) {
    checksum = mix(checksum, hashes.items[i]);
  }
  free(hashes.items);
  return checksum;
}

ctf_archive_t* open_archive(struct bytes bytes, const char* name) {
  const ctf_sect_t section = {".ctf", bytes.data, bytes.size, 1};
  int error = 0;
  ctf_archive_t* archive = lib.ctf_arc_bufopen(&section, NULL, NULL, &error);
  if (!archive) {
    fail(name, lib.ctf_errmsg(error));
  }
  return archive;
}

struct opened open_dict(struct bytes bytes) {
  int error = 0;
  ctf_archive_t* archive = open_archive(bytes, "ctf_arc_bufopen");
  ctf_dict_t* dict = lib.ctf_dict_open(archive, NULL, &error);
  if (!dict) {
    fail("ctf_dict_open", lib.ctf_errmsg(error));
  }
  return (struct opened){archive, dict};
}

void close_dict(struct opened opened) {
  lib.ctf_dict_close(opened.dict);
  lib.ctf_arc_close(opened.archive);
}

ctf_dict_t* create_dict(void) {
  int error = 0;
  ctf_dict_t* dict = lib.ctf_create(&error);
  if (!dict) {
    fail("ctf_create", lib.ctf_errmsg(error));
  }
  return dict;
}

void expect_end(const char* what, ctf_dict_t* dict) {
  if (lib.ctf_errno(dict) != ECTF_NEXT_END) {
    fail_on_dict(what, dict);
  }
}
