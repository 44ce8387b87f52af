/* Hashing, a hash map and growing arrays. Running out of memory ends the program. */

#ifndef TESTS_PROPERTY_TABLES_H
#define TESTS_PROPERTY_TABLES_H

#include "common.h"

static inline uint64_t mix(uint64_t digest, uint64_t value) {
  digest = (digest * 0x9e3779b97f4a7c15U + value + 1) * 0xd6e8feb86659fd93U;
  return digest ^ (digest >> 29);
}
uint64_t mix_text(uint64_t digest, const char* text);

/* Zeroed memory. */
void* allocate(size_t count, size_t size);

/* Returns the array, with room for one more item than count. It starts as NULL. */
void* with_room(void* items, size_t count, size_t size);
#define APPEND(items, count, ...)                                                                  \
  ((items) = with_room(items, count, sizeof(__typeof__(*(items)))),                                \
   (items)[count] = (__VA_ARGS__), ++(count))

/* A map from digests to numbers, in which an absent key has the value 0. It starts zeroed. */
typedef struct map {
  struct map_slot {
    uint64_t key;
    uint32_t value;
    bool is_used;
  } * slots;
  size_t capacity, count;
} map_t;

/* The pointer lasts until the next call. */
uint32_t* map_at(map_t* map, uint64_t key);
uint32_t map_find(const map_t* map, uint64_t key);
void map_clear(map_t* map);

#endif
