/* Stands in for the C library's allocator, and fails when a fault is due. */
#ifndef TESTS_FAILING_MALLOC_H
#define TESTS_FAILING_MALLOC_H

#include <stdbool.h>

long live_blocks(void);
bool is_lack_of_memory(int code);

#endif
