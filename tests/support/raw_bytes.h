/* A growing buffer of integers in a chosen byte order, in scratch memory. */
#ifndef TESTS_RAW_BYTES_H
#define TESTS_RAW_BYTES_H

#include <stdbool.h>
#include <stdint.h>

#include "scratch.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* Expands to two arguments: an array of `type` and its length. */
#define RAW_LIST(type, ...)                                                                        \
  (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)

typedef struct {
  unsigned char* data;
  size_t size;
  size_t capacity;
  bool big_endian;
} raw_buffer;

void raw_put(raw_buffer* buffer, size_t width, uint64_t value);
void raw_put_bytes(raw_buffer* buffer, const void* data, size_t size);
/* Appends the string and its NUL; returns its offset. */
uint32_t raw_put_string(raw_buffer* buffer, const char* string);
void raw_pad(raw_buffer* buffer, size_t alignment);
/* Valid until the buffer grows. */
byte_span raw_span(const raw_buffer* buffer);

void raw_store(unsigned char* at, size_t width, uint64_t value, bool big_endian);

#endif
