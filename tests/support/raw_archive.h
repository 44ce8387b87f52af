/* Assembles CTF archives and static libraries without the library. */
#ifndef TESTS_RAW_ARCHIVE_H
#define TESTS_RAW_ARCHIVE_H

#include "raw_bytes.h"

typedef struct {
  const char* name;
  byte_span contents;
} raw_archive_member;

#define ARCHIVE_MEMBERS(...) RAW_LIST(raw_archive_member, __VA_ARGS__)

enum { RAW_ARCHIVE_HEADER_SIZE = 40, RAW_ARCHIVE_ENTRY_SIZE = 16 };

/* Members keep the order given; readers expect strcmp order. */
byte_span raw_archive(int model, const raw_archive_member* members, size_t count);

/* Its members are 0.o and 1.o. */
byte_span raw_static_library(byte_span one, byte_span other);

#endif
