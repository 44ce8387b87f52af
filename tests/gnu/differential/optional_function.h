/* Functions that some libctf lacks. A direct call would stop a program from loading there. */

#ifndef TESTS_GNU_DIFFERENTIAL_OPTIONAL_FUNCTION_H
#define TESTS_GNU_DIFFERENTIAL_OPTIONAL_FUNCTION_H

#include <dlfcn.h>
#include <stddef.h>

static inline void* find_optional_function(const char* name) {
  void* program = dlopen(NULL, RTLD_LAZY);
  void* function = dlsym(program, name);
  dlclose(program);
  return function;
}

/* A pointer to the function, or NULL. */
#define OPTIONAL_FUNCTION(name) (__extension__(__typeof__(&(name))) find_optional_function(#name))

#endif
