#include "tables.h"

#include <stdlib.h>

uint64_t mix_text(uint64_t digest, const char* text) {
  for (; text != NULL && *text != '\0'; ++text) {
    digest = mix(digest, (unsigned char)*text);
  }
  return mix(digest, 0);
}

static void* required(void* memory) {
  if (memory == NULL) {
    fail("out of memory");
  }
  return memory;
}

void* allocate(size_t count, size_t size) { return required(calloc(count + 1, size)); }

void* with_room(void* items, size_t count, size_t size) {
  const bool is_full = (count & (count - 1)) == 0;
  return is_full ? required(realloc(items, (2 * count + 1) * size)) : items;
}

static struct map_slot* slot_for(const map_t* map, uint64_t key) {
  size_t at = key & (map->capacity - 1);
  while (map->slots[at].is_used && map->slots[at].key != key) {
    at = (at + 1) & (map->capacity - 1);
  }
  return &map->slots[at];
}

uint32_t* map_at(map_t* map, uint64_t key) {
  if (2 * map->count >= map->capacity) {
    const size_t capacity = map->capacity == 0 ? 64 : 4 * map->capacity;
    const map_t grown = {allocate(capacity, sizeof *map->slots), capacity, map->count};
    for (size_t i = 0; i < map->capacity; ++i) {
      if (map->slots[i].is_used) {
        *slot_for(&grown, map->slots[i].key) = map->slots[i];
      }
    }
    free(map->slots);
    *map = grown;
  }
  struct map_slot* slot = slot_for(map, key);
  if (!slot->is_used) {
    *slot = (struct map_slot){key, 0, true};
    ++map->count;
  }
  return &slot->value;
}

uint32_t map_find(const map_t* map, uint64_t key) {
  return map->count == 0 ? 0 : slot_for(map, key)->value;
}

void map_clear(map_t* map) {
  free(map->slots);
  *map = (map_t){0};
}
