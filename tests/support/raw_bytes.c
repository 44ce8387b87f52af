#include "raw_bytes.h"

#include <string.h>

void raw_store(unsigned char* at, size_t width, uint64_t value, bool big_endian) {
  for (size_t i = 0; i < width; i++)
    at[big_endian ? width - 1 - i : i] = (unsigned char)(value >> (8 * i));
}

void raw_put_bytes(raw_buffer* buffer, const void* data, size_t size) {
  if (size == 0)
    return;
  if (buffer->size + size > buffer->capacity) {
    buffer->capacity = (2 * (buffer->size + size)) + 64;
    unsigned char* grown = scratch_alloc(buffer->capacity);
    if (buffer->size > 0)
      memcpy(grown, buffer->data, buffer->size);
    buffer->data = grown;
  }
  memcpy(buffer->data + buffer->size, data, size);
  buffer->size += size;
}

void raw_put(raw_buffer* buffer, size_t width, uint64_t value) {
  unsigned char bytes[sizeof value];
  raw_store(bytes, width, value, buffer->big_endian);
  raw_put_bytes(buffer, bytes, width);
}

uint32_t raw_put_string(raw_buffer* buffer, const char* string) {
  size_t offset = buffer->size;
  raw_put_bytes(buffer, string, strlen(string) + 1);
  return (uint32_t)offset;
}

void raw_pad(raw_buffer* buffer, size_t alignment) {
  while (buffer->size % alignment != 0)
    raw_put(buffer, 1, 0);
}

byte_span raw_span(const raw_buffer* buffer) { return (byte_span){buffer->data, buffer->size}; }
