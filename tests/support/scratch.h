/* Resources that last until the current test ends, and are then released newest first.
   Not for use from other threads. */
#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

#include <stddef.h>

typedef struct {
  unsigned char* data;
  size_t size;
} byte_span;

/* Calls release(object) when the test ends, unless object is NULL. Returns object. */
void* scratch_defer(void (*release)(void*), void* object);
void scratch_release(void);

/* Zeroed memory. */
void* scratch_alloc(size_t size);
/* Takes over a string from malloc, which may be NULL. */
char* scratch_string(char* string);
char* scratch_format(const char* format, ...) __attribute__((format(printf, 1, 2)));

/* A copy that starts `misalignment` bytes into its allocation and ends with it, so that a sanitizer
   sees any read past the end. */
byte_span scratch_copy(const void* data, size_t size, size_t misalignment);

/* Writes a temporary file and returns its path. */
const char* scratch_file(byte_span contents);
byte_span scratch_read_file(const char* path);

#endif
