/* Checks that dicts survive being opened, written and opened again.

   Usage: rewrite STRIDE FILE...

   Every dict is compared by a hash of all that it stores. Every STRIDE-th one is also compared by
   its full transcript, which is much slower, in each byte order in turn. */

#include "answers.h"
#include "shape.h"

#include <stdlib.h>

static void hash_number(void* state, int64_t value) {
  uint64_t* hash = state;
  *hash = (*hash ^ (uint64_t)value) * 0x9e3779b97f4a7c15U;
  *hash ^= *hash >> 29;
}

static void hash_text(void* hash, const char* text) {
  for (; text != NULL && *text != '\0'; text++) {
    hash_number(hash, *text);
  }
  hash_number(hash, 0);
}

static void hash_reference(void* hash, ctf_id_t type) { hash_number(hash, (int64_t)type); }

static uint64_t hash_binding(int section, const char* name, ctf_id_t type) {
  uint64_t hash = section;
  hash_text(&hash, name);
  hash_reference(&hash, type);
  return hash;
}

static uint64_t hash_dict(ctf_dict_t* dict) {
  uint64_t hash = 1;
  hash_text(&hash, ctf_cuname(dict));
  send_types(dict, &(shape_sink_t){hash_number, hash_text, hash_reference, &hash});

  /* Sums ignore order, which a write changes. */
  ctf_next_t* next = NULL;
  const char* name = NULL;
  ctf_id_t type = 0;
  while ((type = ctf_variable_next(dict, &next, &name)) != CTF_ERR) {
    hash += hash_binding(2, name, type);
  }
  for (int functions = 0; functions < 2; functions++) {
    while ((type = ctf_symbol_next(dict, &next, &name, functions)) != CTF_ERR) {
      hash += hash_binding(functions, name, type);
    }
  }
  return hash;
}

static void compare_transcripts(ctf_dict_t* dict, bool foreign) {
  set_foreign_order(foreign);
  ctf_dict_t* opened = reopen(dict, NULL, 0);
  set_foreign_order(false);
  char* expected = unordered_answers_of(dict);
  char* got = unordered_answers_of(opened);
  require_same(expected, got);
  free(expected);
  free(got);
  close_dict(opened);
}

int main(int argc, char** argv) {
  const unsigned long stride = argc < 3 ? 0 : strtoul(argv[1], NULL, 10);
  if (stride == 0) {
    fail("usage: rewrite STRIDE FILE...");
  }
  unsigned long types = 0;
  unsigned transcripts = 0;
  for (int i = 2; i < argc; i++) {
    set_context("%s", argv[i]);
    ctf_dict_t* dict = open_file(argv[i]);
    const uint64_t expected = hash_dict(dict);
    ctf_dict_t* opened = reopen(dict, NULL, NEVER_COMPRESS);
    if (hash_dict(opened) != expected) {
      compare_transcripts(dict, false);
      fail("changed by writing");
    }
    if ((i - 2) % stride == 0) {
      compare_transcripts(dict, transcripts++ % 2 != 0);
    }
    types += count_types(opened);
    close_dict(opened);
    close_dict(dict);
  }
  printf("%d dicts, %lu types, %u full transcripts\n", argc - 2, types, transcripts);
  return types == 0;
}
