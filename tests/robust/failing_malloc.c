#include "failing_malloc.h"

#include <malloc.h>

#include "faults.h"

void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* block, size_t size);
void* __libc_memalign(size_t alignment, size_t size);
void __libc_free(void* block);

static long live;

static bool refused(void) {
  if (!fault_is_due())
    return false;
  errno = ENOMEM;
  return true;
}

static void* counted(void* block) {
  __atomic_fetch_add(&live, block != NULL, __ATOMIC_RELAXED);
  return block;
}

void* malloc(size_t size) { return refused() ? NULL : counted(__libc_malloc(size)); }

void* calloc(size_t count, size_t size) {
  return refused() ? NULL : counted(__libc_calloc(count, size));
}

void* aligned_alloc(size_t alignment, size_t size) {
  return refused() ? NULL : counted(__libc_memalign(alignment, size));
}

int posix_memalign(void** block, size_t alignment, size_t size) {
  *block = aligned_alloc(alignment, size);
  return *block != NULL ? 0 : ENOMEM;
}

void free(void* block) {
  __atomic_fetch_sub(&live, block != NULL, __ATOMIC_RELAXED);
  __libc_free(block);
}

void* realloc(void* block, size_t size) {
  if (block == NULL)
    return malloc(size);
  if (size == 0) {
    free(block);
    return NULL;
  }
  return refused() ? NULL : __libc_realloc(block, size);
}

long live_blocks(void) { return live; }

bool is_lack_of_memory(int code) { return code == ENOMEM || code == ECTF_ZALLOC; }
