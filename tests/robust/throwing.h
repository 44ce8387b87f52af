/* C++ exceptions for tests written in C. */
#ifndef TESTS_THROWING_H
#define TESTS_THROWING_H

#ifdef __cplusplus
extern "C" {
#endif

enum { THROW_INT, THROW_BAD_ALLOC, THROW_RUNTIME_ERROR, THROW_KIND_COUNT };

void throw_kind(int kind);
/* The kind that `body` threw, or -1. */
int kind_thrown_by(void (*body)(void));

#ifdef __cplusplus
}
#endif

#endif
