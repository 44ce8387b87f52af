/* Rolling back leaves no trace, and no answer depends on when an index was built.

   One dict takes random additions, lookups, snapshots, rollbacks and refused calls. A second takes
   only the additions that survive. Both must answer and write alike. */
#include "building.h"
#include "survey.h"

enum { SEEDS = 150, MOST_STEPS = 60, MOST_TYPES = 512, CHILD = 1 };

static const char new_dict_name[] = "a created dict";

/* The last of the two is the one that is asked. */
static const char* const openings[][2] = {
    {new_dict_name},
    {new_dict_name, new_dict_name},
    {"data/old-gnu/byte1-parent.ctf"},
    {"data/old-gnu/byte1-parent.ctf", "data/old-gnu/byte1-child.ctf"},
    {"data/old-gnu/byte2-parent.ctf", "data/old-gnu/byte2-child.ctf"},
    {"data/old-gnu/byte3-parent-z.ctf"},
    {"data/old-gnu/byte3-parent.ctf", "data/old-gnu/byte3-child.ctf"},
    {"compatibility/written/gnu-parent.o"},
    {"compatibility/written/gnu-parent.o", new_dict_name},
    {"compatibility/written/gnu-parent-big-compress.ctf"},
    {"compatibility/written/gnu-parent-big-no-compress.ctf",
     "compatibility/written/gnu-child-little-no-compress.ctf"},
    {"data/sun/illumos-core.ctf"},
    {"data/sun/illumos-core.so", "data/sun/illumos-plugin.so"},
    {"data/sun/freebsd2-core-ppc32.o"},
    {"data/sun/freebsd3-core.so"},
    {"data/sun/freebsd3-core.so", "data/sun/freebsd3-plugin.so"},
    {"data/sun/freebsd3-core.so", new_dict_name},
    {"data/sun/openbsd-core.so"},
    {"data/btf/pahole131.btf", "data/btf/pahole131-split.btf"},
};

/* Few, so that they clash. The files use the later ones. */
static const char* const names[] = {"a", "b", "c", "int", "node", "colour", "RED", "root", NULL};
enum { NAME_COUNT = COUNT_OF(names) - 1, NEW_NAME_COUNT = 3 };

#define CALLS(X)                                                                                   \
  X(add_integer, 2, dict, c->flag, c->name, &encoding)                                             \
  X(add_float, 1, dict, c->flag, c->name, &encoding)                                               \
  X(add_typedef, 3, dict, c->flag, c->name, c->type)                                               \
  X(add_pointer, 4, dict, c->flag, c->type)                                                        \
  X(add_const, 1, dict, c->flag, c->type)                                                          \
  X(add_slice, 1, dict, c->flag, c->type, &encoding)                                               \
  X(add_array, 1, dict, c->flag, &array)                                                           \
  X(add_function, 1, dict, c->flag, &function, &c->type)                                           \
  X(add_unknown, 1, dict, c->flag, c->name)                                                        \
  X(add_forward, 4, dict, c->flag, c->name, CTF_K_STRUCT + c->number % 3)                          \
  X(add_struct, 4, dict, c->flag, c->name)                                                         \
  X(add_union_sized, 2, dict, c->flag, c->name, c->number)                                         \
  X(add_enum, 4, dict, c->flag, c->name)                                                           \
  X(add_enum_encoded, 1, dict, c->flag, c->name, &encoding)                                        \
  X(add_type, 2, dict, w->sources[c->through], 1 + c->number % SOURCE_TYPES)                       \
  X(add_variable, 2, dict, c->name, c->type)                                                       \
  X(add_objt_sym, 1, dict, c->name, c->type)                                                       \
  X(add_func_sym, 1, dict, c->name, c->type)                                                       \
  X(add_enumerator, 6, dict, c->changed, c->name, (int)c->number)                                  \
  X(add_member, 4, dict, c->changed, c->name, c->type)                                             \
  X(add_member_offset, 2, dict, c->changed, c->name, c->type, 1UL << c->number)                    \
  X(add_member_encoded, 2, dict, c->changed, c->name, c->type, AUTOMATIC, encoding)                \
  X(set_array, 1, dict, c->changed, &array)

#define AS_KIND(function, ...) call_##function,
#define AS_DESCRIPTION(function, weight, ...) {"ctf_" #function, weight},
typedef enum { CALLS(AS_KIND) CALL_KINDS } call_kind;
static const struct {
  const char* name;
  unsigned weight;
} descriptions[] = {CALLS(AS_DESCRIPTION)};

typedef struct {
  call_kind kind;
  int owner;   /* The dict that it changes. */
  int through; /* The dict that it is given. */
  uint32_t flag, number;
  const char* name;
  ctf_id_t type, changed;
  long result;
} call;

typedef struct {
  ctf_dict_t* dicts[2];
  /* For ctf_add_type. With one for both, a child would reuse copies that its parent may undo. */
  ctf_dict_t* sources[2];
} world;

/* Points in a dict's history are counts of its surviving calls. */
typedef struct {
  size_t now, update;
  struct snapshot {
    ctf_snapshot_id_t id;
    size_t point;
    bool follows_update;
  } snapshots[MOST_STEPS];
  size_t snapshot_count;
  bool has_lost_snapshot;
  ctf_snapshot_id_t lost_snapshot;
} history;

static struct {
  const char* const* opening;
  int last; /* The index of the last dict. */
  unsigned seed;
  uint64_t random;
  call calls[MOST_STEPS];
  size_t call_count;
  history histories[2];
  ctf_id_t stored[MOST_TYPES]; /* The types that the first dict was opened with. */
  size_t stored_count;
  char log[MOST_STEPS * 160];
} run;

static byte_span source_bytes;
static FILE* nowhere;
static unsigned successes[CALL_KINDS], undone_calls, refusals;

static uint32_t below(size_t limit) {
  run.random = run.random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (uint32_t)((run.random >> 33) % limit);
}

#define LOG(...) snprintf(run.log + strlen(run.log), sizeof run.log - strlen(run.log), __VA_ARGS__)

/* The steps are too long for Check's messages. */
#define EXPECT(condition, format, ...)                                                             \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      fprintf(stderr, "%s, seed %u:\n%s", run.opening[run.last], run.seed, run.log);               \
      ck_abort_msg("%s, seed %u: " format, run.opening[run.last], run.seed, __VA_ARGS__);          \
    }                                                                                              \
  } while (0)

/* ---- Worlds ---- */

enum { SOURCE_TYPES = 7 };

static byte_span source_dict(void) {
  raw_dict* raw = raw_new();
  const ctf_id_t number = raw_int(raw, "c", 2);
  raw_pointer(raw, raw_struct(raw, "a", 16, MEMBERS({"a", number, 0}, {"b", 3, 64})));
  raw_typedef(raw, "b", raw_enum(raw, "a", 4, ENUMERATORS({"a", 1}, {"RED", 2})));
  raw_enum(hidden(raw), "b", 4, ENUMERATORS({"b", 3}));
  raw_forward(raw, "b", CTF_K_STRUCT);
  return raw_finish(raw);
}

static ctf_dict_t* open_dict(const char* name) {
  if (name == new_dict_name)
    return ctf_create(NULL);
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", TESTS_DIR, name);
  ctf_archive_t* archive = ctf_open(path, NULL, NULL);
  ctf_dict_t* dict = ctf_dict_open(archive, NULL, NULL);
  ctf_close(archive);
  EXPECT(dict != NULL, "cannot open %s", path);
  return dict;
}

static world open_world(void) {
  world w = {0};
  for (int i = 0; i <= run.last; i++) {
    w.dicts[i] = open_dict(run.opening[i]);
    w.sources[i] = ctf_simple_open((const char*)source_bytes.data, source_bytes.size, NULL, 0, 0,
                                   NULL, 0, NULL);
  }
  if (run.last == CHILD) {
    ctf_setmodel(w.dicts[CHILD], ctf_getmodel(w.dicts[0]));
    EXPECT(ctf_import(w.dicts[CHILD], w.dicts[0]) == 0, "cannot import %s", run.opening[0]);
  }
  return w;
}

static void close_world(world* w) {
  for (size_t i = 0; i < COUNT_OF(w->dicts); i++) {
    ctf_dict_close(w->dicts[i]);
    ctf_dict_close(w->sources[i]);
  }
}

/* Returns the call's result, or its error code negated. */
static long apply(world* w, const call* c) {
  ctf_dict_t* dict = w->dicts[c->through];
  const ctf_encoding_t encoding = {CTF_INT_SIGNED, 0, c->number % 2 ? 32 : c->number};
  const ctf_arinfo_t array = {c->type, c->type, c->number};
  const ctf_funcinfo_t function = {c->type, 1, c->number % 2};
  ctf_id_t result = CTF_ERR;
#define AS_CASE(function, weight, ...)                                                             \
  case call_##function:                                                                            \
    result = (ctf_id_t)ctf_##function(__VA_ARGS__);                                                \
    break;
  switch (c->kind) {
    CALLS(AS_CASE)
  case CALL_KINDS:
    break;
  }
  /* A child's ID must not be negative on a 32-bit host. */
  return result == CTF_ERR ? -ctf_errno(dict) : (long)(result & INT32_MAX);
}

static world replay(void) {
  world w = open_world();
  for (const call* c = run.calls; c < run.calls + run.call_count; c++) {
    const long result = apply(&w, c);
    EXPECT(result == c->result, "%s gave %ld, but %ld on a fresh dict", descriptions[c->kind].name,
           c->result, result);
  }
  return w;
}

/* ---- Additions ---- */

static size_t list_ids(ctf_dict_t* dict, ctf_id_t* ids) {
  size_t count = 0;
  ctf_next_t* next = NULL;
  for (ctf_id_t id; count < MOST_TYPES && (id = ctf_type_next(dict, &next, NULL, 1)) != CTF_ERR;)
    ids[count++] = id;
  ctf_next_destroy(next);
  return count;
}

/* Mostly a recent type, of that kind if it is not -1, and with an ID below `limit`. */
static ctf_id_t choose_type(ctf_dict_t* dict, int kind, ctf_id_t limit) {
  ctf_id_t ids[MOST_TYPES], chosen = NO_SUCH_ID;
  size_t count = list_ids(dict, ids);
  if (count > 0 && below(4) == 0)
    count = 1 + below(count);
  while (count-- > 0) {
    const int its_kind = ctf_type_kind(dict, ids[count]);
    if (ids[count] >= limit ||
        (kind != -1 && kind != (its_kind == CTF_K_UNION ? CTF_K_STRUCT : its_kind)))
      continue;
    chosen = ids[count];
    if (below(2) == 0)
      break;
  }
  return chosen;
}

static call choose_call(const world* w) {
  call c = {.owner = (int)below(run.last + 1), .number = 1 + below(31)};
  do
    c.kind = below(CALL_KINDS);
  while (below(6) >= descriptions[c.kind].weight);
  c.flag = below(40) == 0 ? 2 : below(5) < 3;
  c.name = below(4) != 0 ? names[below(NEW_NAME_COUNT)] : names[below(COUNT_OF(names))];
  ctf_dict_t* dict = w->dicts[c.owner];
  const bool changes = c.kind >= call_add_enumerator;
  c.through = changes && below(2) == 0 ? run.last : c.owner;
  c.changed = !changes ? CTF_ERR
                       : choose_type(dict,
                                     c.kind == call_add_enumerator ? CTF_K_ENUM
                                     : c.kind == call_set_array    ? CTF_K_ARRAY
                                                                   : CTF_K_STRUCT,
                                     CTF_ERR);
  if (c.changed == NO_SUCH_ID)
    c.through = c.owner;
  /* A type holds only earlier ones, so there are no loops. A child uses only its parent's stored
     types, since the others may be rolled back under it. */
  const int kind = c.kind == call_add_func_sym                                     ? CTF_K_FUNCTION
                   : c.kind == call_add_slice || c.kind == call_add_member_encoded ? CTF_K_INTEGER
                                                                                   : -1;
  c.type = c.owner == CHILD && run.stored_count > 0 && below(3) == 0
               ? run.stored[below(run.stored_count)]
               : choose_type(dict, kind, c.changed);
  return c;
}

/* `shadow` has had the surviving calls, and no lookups. */
static void add(world* subject, world* shadow) {
  call c = choose_call(shadow);
  c.result = apply(subject, &c);
  LOG("  %s(dict %d, flag %u, name %s, type %#lx, changed %#lx, number %u) = %ld\n",
      descriptions[c.kind].name, c.through, c.flag, c.name != NULL ? c.name : "NULL", c.type,
      c.changed == CTF_ERR ? 0 : c.changed, c.number, c.result);
  const long expected = apply(shadow, &c);
  EXPECT(c.result == expected, "the last call gives %ld without the lookups and undone calls",
         expected);
  if (c.result < 0) {
    refusals++;
    return;
  }
  successes[c.kind]++;
  run.calls[run.call_count++] = c;
  run.histories[c.owner].now++;
}

/* ---- Undoing ---- */

/* Drops the calls that a dict had after that point, and its snapshots beyond the first `kept`. */
static void forget(int owner, size_t point, size_t kept, world* shadow) {
  history* h = &run.histories[owner];
  for (; h->snapshot_count > kept; h->snapshot_count--) {
    if (h->snapshots[h->snapshot_count - 1].point > point) {
      h->lost_snapshot = h->snapshots[h->snapshot_count - 1].id;
      h->has_lost_snapshot = true;
    }
  }
  size_t count = 0, seen = 0;
  for (size_t i = 0; i < run.call_count; i++)
    if (run.calls[i].owner != owner || seen++ < point)
      run.calls[count++] = run.calls[i];
  undone_calls += run.call_count - count;
  run.call_count = count;
  h->now = point;
  if (h->update > point)
    h->update = point;
  close_world(shadow);
  *shadow = replay();
}

static void undo(world* subject, world* shadow, int owner) {
  history* h = &run.histories[owner];
  ctf_dict_t* dict = subject->dicts[owner];
  if (below(4) == 0) {
    LOG("  ctf_write_mem(dict %d)\n", owner);
    free(ctf_write_mem(dict, NULL, NEVER_COMPRESS));
  }
  if (h->snapshot_count > 0 && below(4) != 0) {
    const size_t index = below(2) == 0 ? h->snapshot_count - 1 : below(h->snapshot_count);
    LOG("  ctf_rollback(dict %d, snapshot %zu)\n", owner, index);
    EXPECT(ctf_rollback(dict, h->snapshots[index].id) == 0, "error %d", ctf_errno(dict));
    forget(owner, h->snapshots[index].point, index + 1, shadow);
    return;
  }
  LOG("  ctf_discard(dict %d)\n", owner);
  EXPECT(ctf_discard(dict) == 0, "error %d", ctf_errno(dict));
  size_t kept = 0;
  while (kept < h->snapshot_count && !h->snapshots[kept].follows_update)
    kept++;
  forget(owner, h->update, kept, shadow);
}

static void mark(ctf_dict_t* dict, int owner) {
  history* h = &run.histories[owner];
  if (below(3) != 0) {
    LOG("  ctf_snapshot(dict %d) = snapshot %zu\n", owner, h->snapshot_count);
    h->snapshots[h->snapshot_count++] = (struct snapshot){ctf_snapshot(dict), h->now, true};
    return;
  }
  LOG("  ctf_update(dict %d)\n", owner);
  EXPECT(ctf_update(dict) == 0, "error %d", ctf_errno(dict));
  h->update = h->now;
  for (size_t i = 0; i < h->snapshot_count; i++)
    h->snapshots[i].follows_update = false;
}

static void be_refused(ctf_dict_t* dict, int owner) {
  const history* h = &run.histories[owner];
  if (h->has_lost_snapshot && below(2) == 0) {
    LOG("  ctf_rollback(dict %d, a snapshot that was rolled away)\n", owner);
    EXPECT(ctf_rollback(dict, h->lost_snapshot) == -1 && ctf_errno(dict) == ECTF_OVERROLLBACK,
           "the error is %d", ctf_errno(dict));
    return;
  }
  const unsigned way = below(3);
  LOG("  a write of dict %d to no file, in way %u\n", owner, way);
  const int result = way == 0   ? ctf_write(dict, -1)
                     : way == 1 ? ctf_compress_write(dict, -1)
                                : ctf_arc_write_fd(-1, &dict, 1, (const char*[]){"one"}, 0);
  EXPECT(result != 0, "the write gave %d", result);
}

/* ---- Lookups ---- */

static void look(ctf_dict_t* dict, int owner) {
  static const char* const tags[] = {"", "struct ", "union ", "enum "};
  const char* name = names[below(NAME_COUNT)];
  const unsigned way = below(10);
  char text[32];
  snprintf(text, sizeof text, "%s%s", tags[way % 4], name);
  if (way < 4) {
    LOG("  ctf_lookup_by_name(dict %d, \"%s\")\n", owner, text);
    ctf_lookup_by_name(dict, text);
  } else if (way < 7) {
    LOG("  survey_name(dict %d, \"%s\")\n", owner, name);
    survey_name(nowhere, dict, name);
  } else if (way < 9) {
    const ctf_id_t type = choose_type(dict, -1, CTF_ERR);
    LOG("  survey_type(dict %d, %#lx)\n", owner, type);
    survey_type(nowhere, dict, type);
  } else {
    const ctf_ext_write_options_t options = {.size = sizeof options,
                                             .format = (int)below(CTF_EXT_FORMAT_BTF + 1)};
    LOG("  survey_answers and ctf_ext_write(dict %d, format %d)\n", owner, options.format);
    survey_answers(nowhere, dict, names);
    free(ctf_ext_write(dict, &options, NULL));
  }
}

/* Whether a type has the name, or an enumerator of that name, in the name space of that kind. */
static bool bears(ctf_dict_t* dict, ctf_id_t type, int space, const char* name) {
  const int kind = ctf_ext_type_kind_unsliced(dict, type);
  const int tag = kind == CTF_K_FORWARD ? ctf_type_kind_forwarded(dict, type) : kind;
  const bool is_tagged = tag == CTF_K_STRUCT || tag == CTF_K_UNION || tag == CTF_K_ENUM;
  if (space == CTF_K_TYPEDEF && kind == CTF_K_ENUM)
    return ctf_enum_value(dict, type, name, NULL) == 0;
  return space == (is_tagged ? tag : CTF_K_TYPEDEF) &&
         strcmp(ctf_type_name_raw(dict, type), name) == 0;
}

static bool can_be_found(ctf_dict_t* dict, int space, const char* name) {
  const bool finds_hidden = ctf_ext_dialect(dict) == CTF_EXT_DIALECT_SUN;
  bool found = false;
  ctf_next_t* next = NULL;
  for (ctf_id_t type; (type = ctf_type_next(dict, &next, NULL, finds_hidden)) != CTF_ERR;)
    found |= bears(dict, type, space, name);
  return found || (ctf_parent_dict(dict) && can_be_found(ctf_parent_dict(dict), space, name));
}

/* Two dicts could be wrong alike, so this compares lookups with a walk over the types. */
static void check_names(ctf_dict_t* dict) {
  static const struct {
    const char* tag;
    int space;
  } spaces[] = {{"", CTF_K_TYPEDEF},
                {"struct ", CTF_K_STRUCT},
                {"union ", CTF_K_UNION},
                {"enum ", CTF_K_ENUM}};
  for (size_t i = 0; i < COUNT_OF(spaces) * NEW_NAME_COUNT; i++) {
    const int space = spaces[i % COUNT_OF(spaces)].space;
    const char* name = names[i / COUNT_OF(spaces)];
    char text[32];
    snprintf(text, sizeof text, "%s%s", spaces[i % COUNT_OF(spaces)].tag, name);
    const ctf_id_t found = ctf_lookup_by_name(dict, text);
    EXPECT(found == CTF_ERR ? !can_be_found(dict, space, name)
                            : can_be_found(dict, space, name) && bears(dict, found, space, name),
           "the types contradict that \"%s\" finds %ld", text, (long)found);
  }
}

static char* survey(const world* w) {
  char* text = NULL;
  size_t size = 0;
  FILE* out = open_memstream(&text, &size);
  survey_answers(out, w->dicts[run.last], names);
  for (int i = run.last; i >= 0; i--)
    survey_output(out, w->dicts[i]);
  fclose(out);
  return text;
}

static void take_steps(void) {
  world subject = open_world(), shadow = open_world();
  run.stored_count = list_ids(shadow.dicts[0], run.stored);
  /* Some runs make few lookups, so that indexes are built late. */
  const unsigned lookups = below(6);
  for (unsigned steps = 2 + below(MOST_STEPS - 2); steps > 0; steps--) {
    const int owner = (int)below(run.last + 1);
    const unsigned step = below(25 + lookups);
    if (step < 19)
      add(&subject, &shadow);
    else if (step < 22)
      mark(subject.dicts[owner], owner);
    else if (step < 24)
      undo(&subject, &shadow, owner);
    else if (step < 25)
      be_refused(subject.dicts[owner], owner);
    else
      look(subject.dicts[owner], owner);
  }
  close_world(&shadow);
  world fresh = replay();
  char *got = survey(&subject), *expected = survey(&fresh);
  const char* difference = first_difference(got, expected);
  EXPECT(difference == NULL, "it differs from a dict with only the surviving calls:%s", difference);
  check_names(subject.dicts[run.last]);
  free(got);
  free(expected);
  close_world(&subject);
  close_world(&fresh);
}

static void close_file(void* file) { fclose(file); }

/* ROLLBACK_SEEDS asks for a longer run. */
TEST_EACH(only_the_surviving_calls_count, COUNT_OF(openings)) {
  const char* wanted = getenv("ROLLBACK_SEEDS");
  const unsigned long more = wanted != NULL ? strtoul(wanted, NULL, 10) : 0;
  source_bytes = source_dict();
  nowhere = scratch_defer(close_file, fopen("/dev/null", "w"));
  for (unsigned seed = 0; seed < SEEDS || seed < more; seed++) {
    memset(&run, 0, sizeof run);
    run.opening = openings[row];
    run.last = openings[row][CHILD] != NULL;
    run.seed = seed;
    run.random = (uint64_t)row << 32 | seed;
    take_steps();
  }
  for (int kind = 0; kind < CALL_KINDS; kind++)
    ck_assert_msg(successes[kind] > 0, "%s never succeeded", descriptions[kind].name);
  ck_assert_uint_gt(undone_calls, SEEDS);
  ck_assert_uint_gt(refusals, SEEDS);
}
