/* A temporary directory, outside which the library can open nothing while it holds files. */
#ifndef TESTS_FUZZ_SANDBOX_H
#define TESTS_FUZZ_SANDBOX_H

#include "targets.h"

/* Writes a file there, and returns its path, which lasts until the next call. */
const char* sandbox_write(const char* name, span contents);

/* The same, except that empty contents leave no file. */
void sandbox_offer(const char* name, span contents);

#endif
