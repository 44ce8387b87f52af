/* Reads bytes as a sequence of building calls on a parent and its child. */
#include "exercise.h"
#include "targets.h"

#include <stdlib.h>

enum { MAX_CALLS = 128, MAX_WRITTEN = 4, MAX_ARGS = 4 };

typedef struct {
  span rest;
  ctf_dict_t* dicts[2];
  int current;
  ctf_snapshot_id_t marks[2];
  unsigned char* written[MAX_WRITTEN]; /* Bytes that reopened dicts borrow. */
  int written_count;
} machine;

static unsigned take(machine* m) {
  if (m->rest.size == 0)
    return 0;
  m->rest.size--;
  return *m->rest.data++;
}

/* Small, or next to a power of two. */
static uint64_t take_number(machine* m) {
  const unsigned byte = take(m);
  if (byte < 128)
    return byte;
  return byte == 255 ? UINT64_MAX : (UINT64_C(1) << (byte & 63)) - (byte >> 6 & 1);
}

static ctf_id_t take_type(machine* m) {
  const unsigned byte = take(m);
  if (byte == 255)
    return take_number(m);
  return (byte & 31) | (byte & 128 ? 0x80000000UL : 0);
}

static const char* take_name(machine* m) {
  static const char* const names[] = {NULL,  "",     "a",   "b",    "c",        "d",
                                      "int", "node", "RED", "void", "struct a", "a *"};
  return names[take(m) % (sizeof names / sizeof *names)];
}

static void reopen(machine* m) {
  if (m->written_count == MAX_WRITTEN)
    return;
  ctf_dict_t** dict = &m->dicts[m->current];
  size_t size = 0;
  unsigned char* bytes = ctf_write_mem(*dict, &size, SIZE_MAX);
  if (bytes == NULL)
    return;
  m->written[m->written_count++] = bytes;
  ctf_dict_close(*dict);
  int error = 0;
  *dict = ctf_simple_open((const char*)bytes, size, NULL, 0, 0, NULL, 0, &error);
  require(*dict != NULL, "what was written opens");
  ctf_import(m->dicts[1], m->dicts[0]);
}

/* Every call has the same operands, so that changing one leaves the others in place. */
static void call(machine* m) {
  ctf_dict_t* dict = m->dicts[m->current];
  ctf_dict_t* other = m->dicts[!m->current];
  const unsigned code = take(m);
  const uint32_t root = code < 192;
  const char* name = take_name(m);
  const ctf_id_t type = take_type(m);
  const ctf_id_t second = take_type(m);
  const uint64_t number = take_number(m);
  const uint64_t small = take_number(m);
  const ctf_encoding_t encoding = {small & 15, small >> 4, number};
  const ctf_arinfo_t array = {second, small, number};
  const ctf_funcinfo_t function = {type, number % (MAX_ARGS + 1), small & 1};
  const ctf_id_t args[MAX_ARGS] = {second, type, small, second};
  // clang-format off
  switch (code % 48) {
  case 0: ctf_add_integer(dict, root, name, &encoding); break;
  case 1: ctf_add_float(dict, root, name, &encoding); break;
  case 2: ctf_add_slice(dict, root, type, &encoding); break;
  case 3: ctf_add_pointer(dict, root, type); break;
  case 4: ctf_add_const(dict, root, type); break;
  case 5: ctf_add_volatile(dict, root, type); break;
  case 6: ctf_add_restrict(dict, root, type); break;
  case 7: ctf_add_typedef(dict, root, name, type); break;
  case 8: ctf_add_array(dict, root, &array); break;
  case 9: ctf_set_array(dict, type, &array); break;
  case 10: ctf_add_function(dict, root, &function, args); break;
  case 11: ctf_add_forward(dict, root, name, number); break;
  case 12: ctf_add_unknown(dict, root, name); break;
  case 13: ctf_add_struct(dict, root, name); break;
  case 14: ctf_add_struct_sized(dict, root, name, number); break;
  case 15: ctf_add_union(dict, root, name); break;
  case 16: ctf_add_union_sized(dict, root, name, number); break;
  case 17: ctf_add_enum(dict, root, name); break;
  case 18: ctf_add_enum_encoded(dict, root, name, &encoding); break;
  case 19: ctf_add_type(dict, root ? other : dict, type); break;
  case 20: ctf_add_member_offset(dict, type, name, second, number); break;
  case 21: ctf_add_member_encoded(dict, type, name, second, small, encoding); break;
  case 22: ctf_add_enumerator(dict, type, name, (int)number); break;
  case 23: ctf_add_variable(dict, name, type); break;
  case 24: ctf_add_objt_sym(dict, name, type); break;
  case 25: ctf_add_func_sym(dict, name, type); break;
  case 26: m->marks[number % 2] = ctf_snapshot(dict); break;
  case 27: ctf_rollback(dict, m->marks[number % 2]); break;
  case 28: ctf_update(dict); break;
  case 29: ctf_discard(dict); break;
  case 30: ctf_cuname_set(dict, name); break;
  case 31: ctf_parent_name_set(dict, name); break;
  case 32: ctf_setmodel(dict, (int)number); break;
  case 33: ctf_dict_set_flag(dict, number, (int)small); break;
  case 34: ctf_import(dict, root ? other : NULL); break;
  case 35: m->current = !m->current; break;
  case 36: reopen(m); break;
  case 37: query_type(dict, type); break;
  case 38: ctf_lookup_by_name(dict, name); break;
  case 39: ctf_lookup_variable(dict, name); break;
  case 40: ctf_lookup_by_symbol_name(dict, name); break;
  default: ctf_add_member(dict, type, name, second); break;
  }
  // clang-format on
  require(ctf_errno(m->dicts[m->current]) != ECTF_INTERNAL, "no call meets an internal error");
}

unsigned fuzz_calls(const fuzz_input* input) {
  int error = 0;
  machine m = {.rest = input->parts[0], .dicts = {ctf_create(&error), ctf_create(&error)}};
  ctf_import(m.dicts[1], m.dicts[0]);
  for (int i = 0; i < MAX_CALLS && m.rest.size > 0; i++)
    call(&m);
  exercise_dict(m.dicts[m.current], input->choices);
  ctf_dict_close(m.dicts[m.current]);
  ctf_dict_close(m.dicts[!m.current]);
  for (int i = 0; i < m.written_count; i++)
    free(m.written[i]);
  return 1;
}
