/* Workloads that pass over a whole dict: walk, aname and dump. */

#include <stdlib.h>
#include <string.h>

#include "library.h"
#include "support.h"
#include "workloads.h"

static uint64_t walk_members(ctf_dict_t* dict, ctf_id_t type) {
  uint64_t checksum = 0;
  ctf_next_t* next = NULL;
  const char* name = NULL;
  ctf_id_t member_type = 0;
  while (lib.ctf_member_next(dict, type, &next, &name, &member_type, 0) >= 0) {
    checksum = mix(checksum, member_type + (unsigned char)name[0]);
  }
  expect_end("ctf_member_next", dict);
  return checksum;
}

uint64_t walk_types(ctf_dict_t* dict) {
  uint64_t checksum = 0;
  ctf_next_t* next = NULL;
  ctf_id_t type = 0;
  while ((type = lib.ctf_type_next(dict, &next, NULL, 1)) != CTF_ERR) {
    const char* name = lib.ctf_type_name_raw(dict, type);
    checksum = mix(checksum, name ? (unsigned char)name[0] : 0);
    /* GNU gets some sizes and alignments wrong, so they stay out of the checksum. */
    lib.ctf_type_size(dict, type);
    lib.ctf_type_align(dict, type);
    checksum = mix(checksum, lib.ctf_type_reference(dict, type));
    if (has_members(lib.ctf_type_kind(dict, type))) {
      checksum = mix(checksum, walk_members(dict, type));
    }
  }
  expect_end("ctf_type_next", dict);
  return checksum;
}

/* Sums lengths, since libraries may print array bounds in either order. */
static uint64_t name_types(ctf_dict_t* dict) {
  uint64_t length = 0;
  ctf_next_t* next = NULL;
  ctf_id_t type = 0;
  while ((type = lib.ctf_type_next(dict, &next, NULL, 1)) != CTF_ERR) {
    char* name = lib.ctf_type_aname(dict, type);
    length += name ? strlen(name) : 0;
    free(name);
  }
  expect_end("ctf_type_next", dict);
  return length;
}

/* Counts items, since their text holds sizes and alignments. */
static uint64_t dump_sections(ctf_dict_t* dict) {
  uint64_t items = 0;
  for (int section = CTF_SECT_HEADER; section <= CTF_SECT_STR; section++) {
    ctf_dump_state_t* state = NULL;
    char* item = NULL;
    while ((item = lib.ctf_dump(dict, &state, (ctf_sect_names_t)section, NULL, NULL))) {
      items++;
      free(item);
    }
  }
  return items;
}

/* Every repeat gets a fresh dict, so that lazily built indexes are paid for each time. */
static struct result time_scan(const struct options* options, uint64_t (*scan)(ctf_dict_t*)) {
  const struct bytes file = map_file(options->input);
  struct result best = {0};
  for (size_t i = 0; i < options->repeat; i++) {
    const struct opened opened = open_dict(file);
    const double start = now();
    const uint64_t checksum = scan(opened.dict);
    best = faster(best, (struct result){now() - start, checksum, 0});
    close_dict(opened);
  }
  unmap_file(file);
  return best;
}

struct result run_walk(const struct options* options) {
  return time_scan(options, walk_types);
}

struct result run_aname(const struct options* options) {
  return time_scan(options, name_types);
}

struct result run_dump(const struct options* options) {
  return time_scan(options, dump_sections);
}
