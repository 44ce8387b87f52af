#include "failing_malloc.h"

#include <dlfcn.h>
#include <malloc.h>

#include "faults.h"

static long live;
/* Inside one of the C library's functions, which in musl may call the others. */
static _Thread_local bool is_nested;

/* Calls the C library's function of that name. */
#define NEXT(name, ...)                                                                            \
  ({                                                                                               \
    static __typeof__(&name) next;                                                                 \
    if (__atomic_load_n(&next, __ATOMIC_RELAXED) == NULL)                                          \
      __atomic_store_n(&next, dlsym(RTLD_NEXT, #name), __ATOMIC_RELAXED);                          \
    next(__VA_ARGS__);                                                                             \
  })

static bool refused(void) {
  if (!fault_is_due()) {
    is_nested = true;
    return false;
  }
  errno = ENOMEM;
  return true;
}

static void* counted(void* block, bool is_new) {
  is_nested = false;
  __atomic_fetch_add(&live, is_new && block != NULL, __ATOMIC_RELAXED);
  return block;
}

void* malloc(size_t size) {
  if (is_nested)
    return NEXT(malloc, size);
  return refused() ? NULL : counted(NEXT(malloc, size), true);
}

void* calloc(size_t count, size_t size) {
  return refused() ? NULL : counted(NEXT(calloc, count, size), true);
}

void* aligned_alloc(size_t alignment, size_t size) {
  return refused() ? NULL : counted(NEXT(aligned_alloc, alignment, size), true);
}

int posix_memalign(void** block, size_t alignment, size_t size) {
  *block = aligned_alloc(alignment, size);
  return *block != NULL ? 0 : ENOMEM;
}

void free(void* block) {
  __atomic_fetch_sub(&live, block != NULL && !is_nested, __ATOMIC_RELAXED);
  NEXT(free, block);
}

void* realloc(void* block, size_t size) {
  if (block == NULL)
    return malloc(size);
  if (size == 0) {
    free(block);
    return NULL;
  }
  return refused() ? NULL : counted(NEXT(realloc, block, size), false);
}

long live_blocks(void) { return live; }

bool is_lack_of_memory(int code) { return code == ENOMEM || code == ECTF_ZALLOC; }
