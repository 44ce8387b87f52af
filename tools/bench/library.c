/* Loads the library under test. */

#include "library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "support.h"

struct library lib;

void* open_library(const char* path) {
  void* handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!handle) {
    fail("cannot load the library", dlerror());
  }
  return handle;
}

void* find_function(void* handle, const char* name) {
  void* function = dlsym(handle, name);
  if (!function) {
    (void)fprintf(stderr, "the library lacks %s\n", name);
    exit(EXIT_UNAVAILABLE);
  }
  return function;
}

void load_library(const char* path, enum ability needed) {
  void* handle = open_library(path);

#define LOAD(name) *(void**)&lib.name = find_function(handle, #name);
  READING_FUNCTIONS(LOAD)
  if (needed != READING) {
    LOAD(ctf_create)
  }
  if (needed == BUILDING) {
    BUILDING_FUNCTIONS(LOAD)
  }
  if (needed >= LINKING) {
    LINKING_FUNCTIONS(LOAD)
  }
  if (needed >= MERGING) {
    MERGING_FUNCTIONS(LOAD)
  }
  if (needed == BTF) {
    BTF_FUNCTIONS(LOAD)
  }
#undef LOAD
}
