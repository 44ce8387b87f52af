#include "scratch.h"

#include <check.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct deferred {
  void (*release)(void*);
  void* object;
  struct deferred* older;
} deferred;

static deferred* newest;

void* scratch_defer(void (*release)(void*), void* object) {
  if (object == NULL)
    return NULL;
  deferred* entry = malloc(sizeof *entry);
  if (entry == NULL)
    abort();
  *entry = (deferred){release, object, newest};
  newest = entry;
  return object;
}

void scratch_release(void) {
  while (newest != NULL) {
    deferred* entry = newest;
    newest = entry->older;
    entry->release(entry->object);
    free(entry);
  }
}

void* scratch_alloc(size_t size) {
  void* memory = calloc(size > 0 ? size : 1, 1);
  if (memory == NULL)
    abort();
  return scratch_defer(free, memory);
}

char* scratch_string(char* string) { return scratch_defer(free, string); }

char* scratch_format(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char* text = NULL;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0)
    abort();
  return scratch_string(text);
}

byte_span scratch_copy(const void* data, size_t size, size_t misalignment) {
  unsigned char* copy = (unsigned char*)scratch_alloc(size + misalignment) + misalignment;
  if (size > 0)
    memcpy(copy, data, size);
  return (byte_span){copy, size};
}

static void remove_file(void* path) { unlink(path); }

const char* scratch_file(byte_span contents) {
  const char* directory = getenv("TMPDIR");
  char* path = scratch_format("%s/libctf-test-XXXXXX", directory != NULL ? directory : P_tmpdir);
  int fd = mkstemp(path);
  ck_assert_msg(fd >= 0, "cannot create %s", path);
  ck_assert_int_eq(write(fd, contents.data, contents.size), (ssize_t)contents.size);
  close(fd);
  return scratch_defer(remove_file, path);
}

byte_span scratch_read_file(const char* path) {
  struct stat status;
  int fd = open(path, O_RDONLY);
  ck_assert_msg(fd >= 0, "cannot open %s", path);
  ck_assert_int_eq(fstat(fd, &status), 0);
  byte_span contents = {scratch_alloc((size_t)status.st_size), (size_t)status.st_size};
  ck_assert_int_eq(read(fd, contents.data, contents.size), status.st_size);
  close(fd);
  return contents;
}
