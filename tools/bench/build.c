/* The workload that builds a dict of structs and writes it uncompressed. */

#include <stdlib.h>

#include "library.h"
#include "support.h"
#include "workloads.h"

enum { MEMBERS = 12 };

static const char* const member_names[MEMBERS] = {
    "previous", "flags", "count",  "owner", "state", "length",
    "parent",   "mode",  "offset", "link",  "index", "cookie",
};

struct names {
  char* tag;
  char* alias;
};

static ctf_id_t added(ctf_dict_t* dict, ctf_id_t type) {
  if (type == CTF_ERR) {
    fail_on_dict("cannot add a type", dict);
  }
  return type;
}

static ctf_id_t add_integer(ctf_dict_t* dict, const char* name, uint32_t bits) {
  const ctf_encoding_t encoding = {CTF_INT_SIGNED, 0, bits};
  return added(dict, lib.ctf_add_integer(dict, CTF_ADD_ROOT, name, &encoding));
}

/* Members are integers and pointers to the struct before. */
static void add_structs(ctf_dict_t* dict, const struct names* names, size_t count) {
  const ctf_id_t narrow = add_integer(dict, "int", 32);
  const ctf_id_t wide = add_integer(dict, "long", 64);
  ctf_id_t pointer = added(dict, lib.ctf_add_pointer(dict, CTF_ADD_ROOT, narrow));
  for (size_t i = 0; i < count; i++) {
    const ctf_id_t type = added(dict, lib.ctf_add_struct(dict, CTF_ADD_ROOT, names[i].tag));
    const ctf_id_t member_types[] = {pointer, narrow, wide};
    for (size_t member = 0; member < MEMBERS; member++) {
      if (lib.ctf_add_member(dict, type, member_names[member], member_types[member % 3]) != 0) {
        fail_on_dict("ctf_add_member", dict);
      }
    }
    pointer = added(dict, lib.ctf_add_pointer(dict, CTF_ADD_ROOT, type));
    added(dict, lib.ctf_add_typedef(dict, CTF_ADD_ROOT, names[i].alias, type));
  }
}

static struct result time_build(const struct names* names, size_t count) {
  const double start = now();
  ctf_dict_t* dict = create_dict();
  add_structs(dict, names, count);
  struct bytes written = {NULL, 0};
  written.data = lib.ctf_write_mem(dict, &written.size, SIZE_MAX);
  if (!written.data) {
    fail_on_dict("ctf_write_mem", dict);
  }
  lib.ctf_dict_close(dict);
  const double seconds = now() - start;

  const struct opened opened = open_dict(written);
  const uint64_t checksum = walk_types(opened.dict);
  close_dict(opened);
  free(written.data);
  return (struct result){seconds, checksum, 0};
}

struct result run_build(const struct options* options) {
  const size_t count = options->structs;
  struct names* names = resize_array(NULL, count, sizeof *names);
  for (size_t i = 0; i < count; i++) {
    names[i] = (struct names){format_text("record_%zu", i), format_text("record_%zu_t", i)};
  }
  struct result best = {0};
  for (size_t i = 0; i < options->repeat; i++) {
    best = faster(best, time_build(names, count));
  }
  for (size_t i = 0; i < count; i++) {
    free(names[i].tag);
    free(names[i].alias);
  }
  free(names);
  return best;
}
