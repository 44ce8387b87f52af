/* Checks that a link keeps every type, variable and symbol of its inputs, with the same layout.

   Usage: links random COUNT
          links files STRUCT SIZE FILE...

   Each set of inputs is linked in both sharing modes, with and without many-to-one CU mappings.
   In the second form the output must also define the struct of that name with that size. */

#include "digests.h"
#include "random_unit.h"

#include <stdlib.h>
#include <string.h>

enum { GROUP_SIZE = 3, NAME_SIZE = 32, RANDOM_UNITS = 8 };
enum { VARIABLES, OBJECTS, FUNCTIONS, TABLES };

typedef struct input {
  const char* path; /* NULL for one in memory. */
  ctf_sect_t bytes;
} input_t;

/* An output dict, with its types and bindings by digest. */
typedef struct member {
  digests_t digests;
  digest_map_t exact, loose;
} member_t;

typedef struct comparison {
  member_t parent, child;
  digests_t input;
  /* One dict holds a name once, so only the first use among the inputs of a child is certain. */
  digest_map_t names_seen;
} comparison_t;

static char context[128];
static unsigned long types_checked, bindings_checked, children_seen;

static ctf_archive_t* open_input(const input_t* input) {
  int error = 0;
  ctf_archive_t* archive = input->path != NULL ? ctf_open(input->path, NULL, &error)
                                               : ctf_arc_bufopen(&input->bytes, NULL, NULL, &error);
  if (archive == NULL) {
    fail("%s: cannot open: %s", context, ctf_errmsg(error));
  }
  return archive;
}

/* Returns NULL if there is no such member. */
static ctf_dict_t* open_member(ctf_archive_t* archive, const char* name) {
  int error = 0;
  ctf_dict_t* dict = ctf_dict_open(archive, name, &error);
  if (dict == NULL && (name == NULL || error != ECTF_ARNNAME)) {
    fail("%s: cannot open a member: %s", context, ctf_errmsg(error));
  }
  return dict;
}

static ctf_id_t next_binding(ctf_dict_t* dict, int table, ctf_next_t** next, const char** name) {
  return table == VARIABLES ? ctf_variable_next(dict, next, name)
                            : ctf_symbol_next(dict, next, name, table == FUNCTIONS);
}

static member_t index_member(ctf_dict_t* dict, digests_t* parent) {
  member_t member = {.digests = new_digests(dict, parent)};
  for (unsigned i = 0; i < member.digests.count; ++i) {
    const ctf_id_t type = member.digests.first + i;
    const digest_t digest = digest_of(&member.digests, type);
    map_add(&member.exact, digest.exact, type);
    map_add(&member.loose, digest.loose, type);
    map_add(&member.loose, tag_digest(dict, type), type);
  }
  for (int table = 0; table < TABLES; ++table) {
    ctf_next_t* next = NULL;
    const char* name = NULL;
    for (ctf_id_t type; (type = next_binding(dict, table, &next, &name)) != CTF_ERR;) {
      const digest_t digest = digest_of(&member.digests, type);
      map_add(&member.exact, mix(mix_text(table, name), digest.exact), type);
      map_add(&member.loose, mix(mix_text(table, name), digest.loose), type);
      map_add(&member.loose, mix(mix_text(table, name), tag_digest(dict, type)), type);
    }
  }
  return member;
}

static void close_member(member_t* member) {
  ctf_dict_close(member->digests.dict);
  free(member->digests.known);
  free(member->exact.slots);
  free(member->loose.slots);
  *member = (member_t){0};
}

static ctf_id_t find(const comparison_t* all, digest_t digest) {
  const uint64_t key = digest.needs_loose ? digest.loose : digest.exact;
  const ctf_id_t type = map_find(digest.needs_loose ? &all->child.loose : &all->child.exact, key);
  return type != 0 ? type
                   : map_find(digest.needs_loose ? &all->parent.loose : &all->parent.exact, key);
}

static ctf_dict_t* view(const comparison_t* all) {
  return all->child.digests.dict != NULL ? all->child.digests.dict : all->parent.digests.dict;
}

_Noreturn static void fail_on(const comparison_t* all, ctf_id_t type, const char* fault,
                              const char* name) {
  ctf_dict_t* dict = all->input.dict;
  fail("%s: %s, type %lx (%s): %s %s", context, ctf_cuname(dict), type, ctf_type_aname(dict, type),
       fault, name);
}

/* A digest leaves open which definition of a tag a member has. A forward is allowed, but a rival
   of another size is not. */
static void check_member_sizes(const comparison_t* all, ctf_id_t type, ctf_id_t copy) {
  ctf_next_t* next = NULL;
  ctf_next_t* next_copy = NULL;
  const char* name = NULL;
  for (ctf_id_t member, member_copy;
       ctf_member_next(all->input.dict, type, &next, &name, &member, 0) != -1 &&
       ctf_member_next(view(all), copy, &next_copy, NULL, &member_copy, 0) != -1;) {
    const ssize_t size = ctf_type_size(view(all), member_copy);
    if (size >= 0 && size != ctf_type_size(all->input.dict, member)) {
      fail_on(all, type, "another size for member", name);
    }
  }
  ctf_next_destroy(next);
  ctf_next_destroy(next_copy);
}

static void check_types(comparison_t* all) {
  for (ctf_id_t type = 1; type <= all->input.count; ++type, ++types_checked) {
    const ctf_id_t copy = find(all, digest_of(&all->input, type));
    if (copy == 0) {
      fail_on(all, type, "lost or", "changed");
    }
    const int kind = ctf_type_kind(all->input.dict, type);
    if (kind == CTF_K_STRUCT || kind == CTF_K_UNION) {
      check_member_sizes(all, type, copy);
    }
  }
}

static void check_bindings(comparison_t* all, int table) {
  ctf_dict_t* dict = all->input.dict;
  ctf_next_t* next = NULL;
  const char* name = NULL;
  for (ctf_id_t type; (type = next_binding(dict, table, &next, &name)) != CTF_ERR;) {
    const uint64_t key = mix_text(table == VARIABLES, name);
    const bool is_repeat = map_find(&all->names_seen, key) != 0;
    map_add(&all->names_seen, key, type);
    if (is_repeat || (table == VARIABLES && ctf_type_resolve(dict, type) == CTF_ERR)) {
      continue;
    }
    digest_t digest = digest_of(&all->input, type);
    digest.exact = mix(mix_text(table, name), digest.exact);
    digest.loose = mix(mix_text(table, name), digest.loose);
    if (find(all, digest) == 0) {
      fail_on(all, type, table == VARIABLES ? "lost variable" : "lost symbol", name);
    }
    ++bindings_checked;
  }
}

static input_t link_all(const input_t* inputs, size_t count, int flags, bool is_mapped) {
  ctf_dict_t* output = create_dict(NULL);
  bool ok = true;
  for (size_t i = 0; ok && i < count; ++i) {
    char name[NAME_SIZE];
    char group[NAME_SIZE];
    snprintf(name, sizeof name, "%zu.o", i);
    snprintf(group, sizeof group, "group%zu", i / GROUP_SIZE);
    ok = ctf_link_add_ctf(output, open_input(&inputs[i]), name) == 0 &&
         (!is_mapped || ctf_link_add_cu_mapping(output, name, group) == 0);
  }
  input_t result = {NULL, {".ctf", NULL, 0, 1}};
  if (ok && ctf_link(output, flags | CTF_LINK_NO_FILTER_REPORTED_SYMS) == 0) {
    result.bytes.cts_data = ctf_link_write(output, &result.bytes.cts_size, NEVER_COMPRESS);
  }
  if (result.bytes.cts_data == NULL) {
    fail("%s: cannot link: %s", context, ctf_errmsg(ctf_errno(output)));
  }
  ctf_dict_close(output);
  return result;
}

static void start_child(comparison_t* all, ctf_dict_t* child) {
  close_member(&all->child);
  free(all->names_seen.slots);
  all->names_seen = (digest_map_t){0};
  if (child != NULL) {
    all->child = index_member(child, &all->parent.digests);
    ++children_seen;
  }
}

typedef struct landmark {
  const char* name;
  ssize_t size;
} landmark_t;

static void check_link(const input_t* inputs, size_t count, int flags, bool is_mapped,
                       const landmark_t* landmark) {
  const input_t result = link_all(inputs, count, flags, is_mapped);
  ctf_archive_t* output = open_input(&result);
  comparison_t all = {.parent = index_member(open_member(output, NULL), NULL)};
  bool has_landmark = false;
  for (size_t i = 0; i < count; ++i) {
    ctf_archive_t* archive = open_input(&inputs[i]);
    ctf_dict_t* dict = open_member(archive, NULL);
    if (!is_mapped || i % GROUP_SIZE == 0) {
      char group[NAME_SIZE];
      snprintf(group, sizeof group, "group%zu", i / GROUP_SIZE);
      start_child(&all, open_member(output, is_mapped ? group : ctf_cuname(dict)));
    }
    all.input = new_digests(dict, NULL);
    check_types(&all);
    for (int table = 0; table < TABLES; ++table) {
      check_bindings(&all, table);
    }
    if (landmark != NULL) {
      has_landmark |= ctf_type_size(view(&all), ctf_lookup_by_name(view(&all), landmark->name)) ==
                      landmark->size;
    }
    free(all.input.known);
    ctf_dict_close(dict);
    ctf_close(archive);
  }
  if (landmark != NULL && !has_landmark) {
    fail("%s: no %s of %zd bytes", context, landmark->name, landmark->size);
  }
  start_child(&all, NULL);
  close_member(&all.parent);
  ctf_close(output);
  free((void*)result.bytes.cts_data);
}

static void check_all_modes(unsigned seed, const input_t* inputs, size_t count,
                            const landmark_t* landmark) {
  for (int mode = 0; mode < 4; ++mode) {
    const int flags = mode % 2 ? CTF_LINK_SHARE_DUPLICATED : CTF_LINK_SHARE_UNCONFLICTED;
    snprintf(context, sizeof context, "seed %u, flags %d, %s", seed, flags,
             mode / 2 ? "mapped" : "unmapped");
    check_link(inputs, count, flags, mode / 2, landmark);
  }
}

static void check_random(unsigned seed) {
  input_t inputs[RANDOM_UNITS] = {0};
  const unsigned count = 2 + seed % (RANDOM_UNITS - 1);
  for (unsigned i = 0; i < count; ++i) {
    ctf_dict_t* unit = random_unit(seed, i);
    set_foreign_order((seed + i) % 5 == 0);
    inputs[i].bytes.cts_name = ".ctf";
    inputs[i].bytes.cts_data = ctf_write_mem(unit, &inputs[i].bytes.cts_size, NEVER_COMPRESS);
    ctf_dict_close(unit);
  }
  check_all_modes(seed, inputs, count, NULL);
  for (unsigned i = 0; i < count; ++i) {
    free((void*)inputs[i].bytes.cts_data);
  }
}

int main(int argc, char** argv) {
  if (argc == 3 && strcmp(argv[1], "random") == 0) {
    for (unsigned seed = 1; seed <= strtoul(argv[2], NULL, 10); ++seed) {
      check_random(seed);
    }
  } else if (argc > 4 && strcmp(argv[1], "files") == 0) {
    input_t* inputs = allocate(argc - 4, sizeof *inputs);
    for (int i = 4; i < argc; ++i) {
      inputs[i - 4].path = argv[i];
    }
    check_all_modes(0, inputs, argc - 4, &(landmark_t){argv[2], strtol(argv[3], NULL, 10)});
    free(inputs);
  } else {
    fail("usage: %s random COUNT | files STRUCT SIZE FILE...", argv[0]);
  }
  printf("%lu types and %lu variables and symbols kept, in %lu children and their parents\n",
         types_checked, bindings_checked, children_seen);
  return types_checked > 0 && bindings_checked > 0 && children_seen > 0 ? EXIT_SUCCESS
                                                                        : EXIT_FAILURE;
}
