/* Prints what seeded calls return and write, so that two libraries can be compared.

   Usage: replay build|rollback|copy FIRST_SEED LAST_SEED
          replay copy-from OBJECT...
          replay save FIRST_SEED LAST_SEED   writes SEED.ctfa and lists its types
          replay load FIRST_SEED LAST_SEED   lists the types in SEED.ctfa

   It writes files in the current directory. A line that starts with "== " opens each case. */

#include "sequence.h"
#include "shape.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void print_number(void* out, int64_t value) { fprintf(out, " %" PRId64, value); }
static void print_text(void* out, const char* text) { fprintf(out, " %s", text); }
static void print_reference(void* out, ctf_id_t type) { fprintf(out, " #%lx", type); }

static void print_types(ctf_dict_t* dict) {
  send_types(dict, &(shape_sink_t){print_number, print_text, print_reference, stdout});
  putchar('\n');
}

static size_t any_threshold(sequence_t* s) {
  static const size_t thresholds[] = {0, 600, 1200, NEVER_COMPRESS, NEVER_COMPRESS};
  return thresholds[draw(&s->random, sizeof thresholds / sizeof thresholds[0])];
}

static size_t print_written(ctf_dict_t* dict, size_t threshold) {
  size_t size = 0;
  unsigned char* bytes = ctf_write_mem(dict, &size, threshold);
  if (bytes == NULL) {
    fail("ctf_write_mem: %s", ctf_errmsg(ctf_errno(dict)));
  }
  printf("written ");
  for (size_t i = 0; i < size; i++) {
    printf("%02x", bytes[i]);
  }
  putchar('\n');
  free(bytes);
  return size;
}

static void write_archive(sequence_t* s, const char* path) {
  ctf_dict_t* dicts[] = {s->dict, s->parent};
  const char* names[] = {s->parent == NULL ? ".ctf" : "child", ".ctf"};
  set_foreign_order(draw(&s->random, 2) == 0);
  const int error = ctf_arc_write(path, dicts, s->parent == NULL ? 1 : 2, names, any_threshold(s));
  if (error != 0) {
    fail("%s: %s", path, ctf_errmsg(error));
  }
}

static void print_archive(sequence_t* s) {
  write_archive(s, "replay.ctfa");
  FILE* in = fopen("replay.ctfa", "rb");
  if (in == NULL) {
    fail("the archive was not written");
  }
  printf("archive ");
  for (int byte = getc(in); byte != EOF; byte = getc(in)) {
    printf("%02x", byte);
  }
  putchar('\n');
  fclose(in);
}

static void add_and_roll_back(sequence_t* s) {
  const unsigned options = s->options;
  const ctf_snapshot_id_t mark = ctf_snapshot(s->dict);
  printf("snapshot = %lu\n", mark.dtd_id);
  s->options |= UNIQUE_NAMES | UNDOABLE_BY_GNU;
  sequence_run(s, 20);
  s->options = options;
  printf("rollback = %d\n", ctf_rollback(s->dict, mark));
}

static void build(unsigned seed) {
  const unsigned options = AVOID_GNU_BUGS | SHARED_SCALAR_NAMES;
  sequence_t s = sequence_start(seed, options, stdout);
  for (int round = 0; round < 3; round++) {
    /* GNU loses track of a name that is reused between two writes, once the second is done. */
    s.options = options | (round == 1 ? UNIQUE_NAMES : 0);
    sequence_run(&s, draw(&s.random, 50));
    print_types(s.dict);
    set_foreign_order(draw(&s.random, 2) == 0);
    print_written(s.dict, any_threshold(&s));
  }
  const size_t size = print_written(s.dict, NEVER_COMPRESS);
  print_written(s.dict, size);
  print_written(s.dict, size + 1);
  print_archive(&s);
  sequence_end(&s);
}

/* Writes nothing: after a rollback, GNU's write stores into freed memory. */
static void roll_back(unsigned seed) {
  sequence_t s = sequence_start(seed, AVOID_GNU_BUGS | SHARED_SCALAR_NAMES, stdout);
  /* GNU cannot roll an opened dict back. */
  for (int round = 0; round < 3 && s.loaded == 0; round++) {
    sequence_run(&s, draw(&s.random, 30));
    add_and_roll_back(&s);
    print_types(s.dict);
  }
  sequence_end(&s);
}

/* Returns false after a refusal: GNU then keeps part of the copy, and the dicts differ. */
static bool print_copy(ctf_dict_t* target, ctf_dict_t* source, ctf_id_t type) {
  /* GNU may drop a refused member and those after it, and show that only in the dict's error. */
  ctf_lblinfo_t unused;
  ctf_label_info(target, "no such label", &unused);
  const ctf_id_t copy = ctf_add_type(target, source, type);
  if (copy == CTF_ERR || ctf_errno(target) == ECTF_CONFLICT || ctf_errno(target) == ECTF_RDONLY) {
    /* GNU reports a loaded forward, which cannot be defined, as a bad ID. */
    const int error = ctf_errno(target) == ECTF_BADID ? ECTF_RDONLY : ctf_errno(target);
    printf("copy %#lx = error %d\n", type, error);
    return false;
  }
  printf("copy %#lx = %#lx, making %u types\n", type, copy, count_types(target));
  return true;
}

static void copy(unsigned seed) {
  const unsigned options = AVOID_GNU_BUGS | COPYABLE | COPYABLE_BY_GNU;
  sequence_t source = sequence_start(seed, options | (seed % 2 == 0 ? UNIQUE_NAMES : 0), NULL);
  sequence_run(&source, 30 + draw(&source.random, 90));
  if (source.parent != NULL) {
    print_types(source.parent);
  }
  print_types(source.dict);

  sequence_t s = sequence_start(~seed, options, NULL);
  sequence_run(&s, draw(&s.random, 20));
  print_types(s.dict);
  bool comparable = true;
  for (int i = 0; i < 20 && comparable; i++) {
    /* GNU crashes if a copy defines a forward that a child was opened with. */
    ctf_dict_t* target = s.parent != NULL && (i < 5 || s.loaded != 0) ? s.parent : s.dict;
    comparable = print_copy(target, source.dict, sequence_pick(&source));
  }
  if (comparable) {
    print_types(s.dict);
    print_archive(&s);
  }
  sequence_end(&s);
  sequence_end(&source);
}

static void copy_from(const char* path) {
  ctf_dict_t* source = open_file(path);
  const unsigned count = count_types(source);
  for (unsigned start = 0; start < count; start++) {
    printf("== %s from %u\n", path, start + 1);
    ctf_dict_t* target = create_dict(NULL);
    for (unsigned i = 0; i < count; i++) {
      if (!print_copy(target, source, (start + i) % count + 1)) {
        fail("%s: a copy was refused", path);
      }
    }
    print_types(target);
    print_written(target, NEVER_COMPRESS);
    close_dict(target);
  }
  close_dict(source);
}

static const char* archive_path(unsigned seed) {
  static char path[32];
  snprintf(path, sizeof path, "%u.ctfa", seed);
  return path;
}

static void save(unsigned seed) {
  sequence_t s = sequence_start(seed, SHARED_SCALAR_NAMES, NULL);
  sequence_run(&s, 100);
  write_archive(&s, archive_path(seed));
  if (s.parent != NULL) {
    print_types(s.parent);
  }
  print_types(s.dict);
  sequence_end(&s);
}

static int print_member(ctf_dict_t* dict, const char* name, void* unused) {
  (void)name;
  (void)unused;
  print_types(dict);
  return 0;
}

static void load(unsigned seed) {
  int error = 0;
  ctf_archive_t* archive = ctf_arc_open(archive_path(seed), &error);
  if (archive == NULL || (error = ctf_archive_iter(archive, print_member, NULL)) != 0) {
    fail("%s: %s", archive_path(seed), ctf_errmsg(error));
  }
  ctf_arc_close(archive);
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*run)(unsigned seed);
  } modes[] = {
      {"build", build}, {"rollback", roll_back}, {"copy", copy}, {"save", save}, {"load", load}};
  if (argc > 2 && strcmp(argv[1], "copy-from") == 0) {
    for (int i = 2; i < argc; i++) {
      copy_from(argv[i]);
    }
    return 0;
  }
  for (size_t i = 0; argc == 4 && i < sizeof modes / sizeof modes[0]; i++) {
    if (strcmp(argv[1], modes[i].name) == 0) {
      const unsigned last = strtoul(argv[3], NULL, 10);
      for (unsigned seed = strtoul(argv[2], NULL, 10); seed <= last; seed++) {
        printf("== seed %u\n", seed);
        modes[i].run(seed);
      }
      return 0;
    }
  }
  fail("usage: replay MODE FIRST_SEED LAST_SEED, or replay copy-from OBJECT...");
}
