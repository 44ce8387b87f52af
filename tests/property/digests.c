#include "digests.h"

#include <stdlib.h>

void* allocate(size_t count, size_t size) {
  void* memory = calloc(count + 1, size);
  if (memory == NULL) {
    fail("out of memory");
  }
  return memory;
}

uint64_t mix(uint64_t digest, uint64_t value) {
  digest = (digest * 0x9e3779b97f4a7c15U + value + 1) * 0xd6e8feb86659fd93U;
  return digest ^ (digest >> 29);
}

uint64_t mix_text(uint64_t digest, const char* text) {
  for (; text != NULL && *text != '\0'; ++text) {
    digest = mix(digest, (unsigned char)*text);
  }
  return mix(digest, 0);
}

digests_t new_digests(ctf_dict_t* dict, digests_t* parent) {
  const unsigned count = count_types(dict);
  return (digests_t){dict, parent, parent != NULL ? CHILD_BIT + 1 : 1, count,
                     allocate(count, sizeof(digest_t))};
}

uint64_t tag_digest(ctf_dict_t* dict, ctf_id_t type) {
  return mix_text(mix(CTF_K_FORWARD, ctf_type_kind_forwarded(dict, type)),
                  ctf_type_name_raw(dict, type));
}

typedef struct walk {
  digests_t* digests;
  digest_t sum;
} walk_t;

static void add(walk_t* walk, uint64_t value) {
  walk->sum.exact = mix(walk->sum.exact, value);
  walk->sum.loose = mix(walk->sum.loose, value);
}

/* A slice answers with the kind of its base, but has no name of its own. */
static bool is_slice(ctf_dict_t* dict, ctf_id_t type) {
  return ctf_type_reference(dict, type) != CTF_ERR;
}

static void cite(walk_t* walk, ctf_id_t type) {
  if (type == 0) {
    add(walk, 0);
    return;
  }
  ctf_dict_t* dict = walk->digests->dict;
  const int kind = ctf_type_kind_forwarded(dict, type);
  const char* name = ctf_type_name_raw(dict, type);
  const bool is_named = name != NULL && *name != '\0';
  if (is_named && (kind == CTF_K_STRUCT || kind == CTF_K_UNION)) {
    add(walk, tag_digest(dict, type));
    return;
  }
  const digest_t cited = digest_of(walk->digests, type);
  walk->sum.exact = mix(walk->sum.exact, cited.exact);
  walk->sum.loose = mix(walk->sum.loose, cited.loose);
  walk->sum.needs_loose |= cited.needs_loose;
}

static int add_member(const char* name, ctf_id_t type, unsigned long offset, void* walk) {
  add(walk, mix_text(offset, name));
  cite(walk, type);
  return 0;
}

static int add_enumerator(const char* name, int value, void* walk) {
  add(walk, mix_text((uint64_t)value, name));
  return 0;
}

static int add_function(walk_t* walk, ctf_dict_t* dict, ctf_id_t type) {
  ctf_funcinfo_t info;
  if (ctf_func_type_info(dict, type, &info) != 0) {
    return -1;
  }
  ctf_id_t* arguments = allocate(info.ctc_argc, sizeof *arguments);
  const int status = ctf_func_type_args(dict, type, info.ctc_argc, arguments);
  add(walk, info.ctc_flags);
  cite(walk, info.ctc_return);
  for (uint32_t i = 0; i < info.ctc_argc; ++i) {
    cite(walk, arguments[i]);
  }
  free(arguments);
  return status;
}

static int add_scalar(walk_t* walk, ctf_dict_t* dict, ctf_id_t type) {
  ctf_encoding_t encoding = {0, 0, 0};
  const int status = ctf_type_encoding(dict, type, &encoding);
  add(walk, mix(mix(encoding.cte_format, encoding.cte_offset), encoding.cte_bits));
  add(walk, ctf_type_size(dict, type));
  return status;
}

static int add_fields(walk_t* walk, ctf_dict_t* dict, ctf_id_t type) {
  const int kind = ctf_type_kind(dict, type);
  const uint64_t name = mix_text(0, ctf_type_name_raw(dict, type));
  add(walk, kind);
  if ((kind == CTF_K_INTEGER || kind == CTF_K_ENUM) && is_slice(dict, type)) {
    cite(walk, ctf_type_reference(dict, type));
    return add_scalar(walk, dict, type);
  }
  switch (kind) {
  case CTF_K_INTEGER:
  case CTF_K_FLOAT:
    add(walk, name);
    return add_scalar(walk, dict, type);
  case CTF_K_STRUCT:
  case CTF_K_UNION:
    add(walk, mix(name, ctf_type_size(dict, type)));
    return ctf_member_iter(dict, type, add_member, walk);
  case CTF_K_ENUM: {
    add(walk, mix(name, ctf_type_size(dict, type)));
    const int status = ctf_enum_iter(dict, type, add_enumerator, walk);
    if (name != mix_text(0, "")) {
      walk->sum.loose = tag_digest(dict, type);
    }
    return status;
  }
  case CTF_K_FORWARD:
    walk->sum = (digest_t){tag_digest(dict, type), tag_digest(dict, type), true};
    return 0;
  case CTF_K_ARRAY: {
    ctf_arinfo_t info = {0, 0, 0};
    const int status = ctf_array_info(dict, type, &info);
    add(walk, info.ctr_nelems);
    cite(walk, info.ctr_contents);
    cite(walk, info.ctr_index);
    return status;
  }
  case CTF_K_FUNCTION:
    return add_function(walk, dict, type);
  case CTF_K_UNKNOWN:
    add(walk, name);
    return 0;
  default:
    add(walk, kind == CTF_K_TYPEDEF ? name : 0);
    cite(walk, ctf_type_reference(dict, type));
    return 0;
  }
}

digest_t digest_of(digests_t* digests, ctf_id_t type) {
  if (digests->parent != NULL && type < CHILD_BIT) {
    digests = digests->parent;
  }
  if (type - digests->first >= digests->count) {
    fail("there is no type %lx", type);
  }
  digest_t* known = &digests->known[type - digests->first];
  if (known->exact == 0) {
    walk_t walk = {digests, {0, 0, false}};
    if (add_fields(&walk, digests->dict, type) != 0) {
      fail("type %lx: %s", type, ctf_errmsg(ctf_errno(digests->dict)));
    }
    *known = walk.sum;
  }
  return *known;
}

static struct digest_slot* slot_for(const digest_map_t* map, uint64_t key) {
  size_t at = key & (map->capacity - 1);
  while (map->slots[at].type != 0 && map->slots[at].key != key) {
    at = (at + 1) & (map->capacity - 1);
  }
  return &map->slots[at];
}

void map_add(digest_map_t* map, uint64_t key, ctf_id_t type) {
  if (2 * map->count >= map->capacity) {
    const size_t capacity = map->capacity == 0 ? 64 : 4 * map->capacity;
    const digest_map_t grown = {allocate(capacity, sizeof *map->slots), capacity, map->count};
    for (size_t i = 0; i < map->capacity; ++i) {
      if (map->slots[i].type != 0) {
        *slot_for(&grown, map->slots[i].key) = map->slots[i];
      }
    }
    free(map->slots);
    *map = grown;
  }
  struct digest_slot* slot = slot_for(map, key);
  if (slot->type == 0) {
    *slot = (struct digest_slot){key, type};
    ++map->count;
  }
}

ctf_id_t map_find(const digest_map_t* map, uint64_t key) {
  return map->count == 0 ? 0 : slot_for(map, key)->type;
}
