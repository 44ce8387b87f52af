/* Loading and unloading the library, which this program is not linked with. */
#include <ctf-api.h>
#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>

#include "runner.h"

#define CALL(function) ((__typeof__(&function))dlsym(library, #function))

static bool load_and_use(void) {
  void* library = dlopen(LIBRARY_PATH, RTLD_NOW | RTLD_LOCAL);
  if (library == NULL)
    return false;
  ctf_dict_t* dict = CALL(ctf_create)(NULL);
  int error = 0;
  const bool worked = CALL(ctf_add_struct)(dict, CTF_ADD_ROOT, "s") == 1 &&
                      CALL(ctf_lookup_by_name)(dict, "struct s") == 1 &&
                      CALL(ctf_open)("", NULL, &error) == NULL && error != 0;
  CALL(ctf_dict_close)(dict);
  return dlclose(library) == 0 && worked;
}

static int count_mappings(void) {
  FILE* maps = fopen("/proc/self/maps", "r");
  ck_assert_ptr_nonnull(maps);
  int lines = 0;
  for (int c; (c = getc(maps)) != EOF;)
    lines += c == '\n';
  fclose(maps);
  return lines;
}

TEST(reloading_does_not_grow_the_process) {
  enum { ROUNDS = 1000 };
  for (int i = 0; i < 10; i++)
    ck_assert(load_and_use());
  const int mappings = count_mappings();
#ifdef __GLIBC__
  const size_t heap = mallinfo2().uordblks;
#endif
  int worked = 0;
  for (int i = 0; i < ROUNDS; i++)
    worked += load_and_use();
    /* The smallest block leaked each round would exceed these. */
#ifdef __GLIBC__
  ck_assert_uint_lt(mallinfo2().uordblks, heap + (8 * ROUNDS));
#endif
  ck_assert_int_lt(count_mappings(), mappings + (ROUNDS / 10));
  ck_assert_int_eq(worked, ROUNDS);
}
