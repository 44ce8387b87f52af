#include "trials.h"

#include <fcntl.h>
#include <limits.h>
#include <setjmp.h>
#include <unistd.h>

#include "failing_malloc.h"
#include "faults.h"

enum { MOST_CALLS = 1024 };

typedef struct {
  long spared;    /* The allocations before the first that fails. */
  bool lasting;   /* All later ones of that call fail too. */
  bool abandons;  /* The trial ends at the failed call, and does not repeat it. */
  long last_call; /* It ends before this call, unless that is -1. */
} plan;

static const char old_contents[] = "old";
static trial_entry* entries;
static char tried[16384];
static scene_kind prepared_kind;
static const char* path;

/* The current run. */
static plan current;
static jmp_buf ending;
static long calls, failed_call;
static const char *function_now, *starved_function;
static bool lost_a_message;

void register_trial(trial_entry* entry) {
  entry->next = entries;
  entries = entry;
}

long noted(trial* t, long number) {
  fprintf(t->notes, "%s: %ld\n", function_now, number);
  return number;
}

bool noted_text(trial* t, const char* text) {
  fprintf(t->notes, "%s: %s\n", function_now, text != NULL ? text : "NULL");
  return text != NULL;
}

/* A queue may say that it lacked the memory for a message, but may not lose one in silence. */
static void read_messages(ctf_dict_t* dict, FILE* notes) {
  ctf_next_t* next = NULL;
  int error = 0;
  for (char* text; error != ECTF_NEXT_END; free(text)) {
    text = ctf_errwarning_next(dict, &next, NULL, &error);
    if (text != NULL && notes != NULL)
      fprintf(notes, "%s: message %s\n", function_now, text);
    lost_a_message |= text == NULL && is_lack_of_memory(error) && notes != NULL;
  }
}

static void read_queues(trial* t, FILE* notes) {
  read_messages(NULL, notes);
  if (!t->keeps_messages)
    read_messages(t->dict, notes);
}

void before_call(trial* t, const char* function) {
  if (calls == current.last_call)
    longjmp(ending, 1);
  if (function != function_now && current.spared == LONG_MAX) {
    char word[64];
    snprintf(word, sizeof word, " %s;", function);
    if (strstr(tried, word) == NULL)
      strncat(tried, word, sizeof tried - strlen(tried) - 1);
  }
  function_now = function;
  /* Success does not clear an error, so an old one could be taken for this call's. */
  ctf_setmodel(t->dict, -1);
  t->error = 0;
  resume_faults();
}

bool after_call(trial* t, int code) {
  const bool was_starved = pause_faults();
  if (was_starved)
    starved_function = function_now;
  read_queues(t, code == 0 ? t->notes : NULL);
  if (was_starved && is_lack_of_memory(code)) {
    failed_call = calls;
    if (current.abandons)
      longjmp(ending, 1);
    return true;
  }
  if (code != 0)
    fprintf(t->notes, "%s: error %s\n", function_now, ctf_errmsg(code));
  calls++;
  return false;
}

void after_sure_call(trial* t) { after_call(t, 0); }

static void survey_link(trial* t) {
  size_t size = 0;
  fprintf(t->notes, "the link gives %d\n", ctf_link(t->output, KEEP_SYMBOLS));
  survey_bytes(t->notes, t->output, ctf_link_write(t->output, &size, NEVER_COMPRESS), &size);
}

static void survey_trial(trial* t) {
  ctf_dict_t* dict = t->output != NULL ? t->output : t->scene.dict;
  /* A write would hide what a failed one left in the dump. */
  ctf_dump_state_t* state = NULL;
  for (char* item; (item = ctf_dump(dict, &state, CTF_SECT_STR, NULL, NULL)) != NULL; free(item))
    fprintf(t->notes, "string %.40s\n", item);
  if (t->output != NULL)
    survey_link(t);
  survey_answers(t->notes, dict, scene_names);
  size_t size = 0;
  for (; dict != NULL; dict = ctf_parent_dict(dict))
    survey_bytes(t->notes, dict, ctf_write_mem(dict, &size, NEVER_COMPRESS), &size);
}

/* Notes the file, and gives it its old contents again. */
static void survey_file(trial* t) {
  if (t->stream != NULL)
    gzclose(t->stream);
  close(t->fd);
  static unsigned char bytes[16384];
  const int fd = open(path, O_RDWR);
  const ssize_t size = read(fd, bytes, sizeof bytes);
  const bool is_old = size == sizeof old_contents && memcmp(bytes, old_contents, size) == 0;
  if (size < 0 || (!is_old && (ftruncate(fd, sizeof old_contents) != 0 ||
                               pwrite(fd, old_contents, sizeof old_contents, 0) < 0)))
    ck_abort_msg("cannot restore %s", path);
  close(fd);
  fprintf(t->notes, "the file: %zd bytes, CRC %lx\n", size, crc32(0, bytes, (uInt)size));
}

static void release(trial* t) {
  if (t->dump != NULL) /* Only a change of section ends a dump early. */
    free(ctf_dump(t->dict, &t->dump, (ctf_sect_names_t)-1, NULL, NULL));
  ctf_next_destroy(t->next);
  ctf_close(t->input);
  ctf_dict_close(t->output);
  close_scene(&t->scene);
  read_messages(NULL, NULL);
}

/* Returns the notes, to be freed, and stores the number of blocks that were lost. */
static char* run(const trial_entry* entry, subject chosen, plan next_plan, long* leaked) {
  static trial t;
  static char* notes;
  static size_t size;
  const long before = live_blocks();
  current = next_plan;
  calls = 0;
  failed_call = -1;
  starved_function = NULL;
  lost_a_message = false;
  t = (trial){.scene = open_scene(), .subject = chosen, .path = path, .fd = open(path, O_RDWR)};
  t.notes = open_memstream(&notes, &size);
  t.dict = t.scene.dict;
  t.type = t.scene.ids[chosen];
  read_queues(&t, NULL);
  schedule_fault(current.spared, current.lasting);
  if (setjmp(ending) == 0)
    entry->calls(&t);
  /* A run that the fault did not reach is not looked at. */
  if (starved_function != NULL || current.spared == LONG_MAX)
    survey_trial(&t);
  survey_file(&t);
  release(&t);
  fclose(t.notes);
  *leaked = live_blocks() - before - 1;
  return notes;
}

static char* run_unharmed(const trial_entry* entry, subject chosen, long last_call) {
  long leaked = 0;
  return run(entry, chosen, (plan){LONG_MAX, false, false, last_call}, &leaked);
}

/* `expected` holds the notes of unharmed runs: whole, and then ended before each call. */
static bool take_turn(const trial_entry* entry, subject chosen, plan turn, char** expected) {
  long leaked = 0;
  char* got = run(entry, chosen, turn, &leaked);
  const char* function = starved_function;
  const long stop = turn.abandons ? failed_call : -1;
  const char* fault = stop >= 0          ? "fails, but leaves a trace"
                      : failed_call >= 0 ? "fails, and gives other answers when repeated"
                                         : "reports no failure, but changes the answers";
  const char* difference = NULL;
  if (function != NULL && !lost_a_message && stop < MOST_CALLS) {
    if (expected[stop + 1] == NULL)
      expected[stop + 1] = run_unharmed(entry, chosen, stop);
    difference = first_difference(got, expected[stop + 1]);
  }
  free(got);
  if (difference != NULL || leaked != 0)
    ck_abort_msg("in %s, subject %d, without allocation %ld%s, %s %s%s",
                 scene_titles[prepared_kind], chosen, turn.spared,
                 turn.lasting ? " and later ones" : "", function,
                 difference != NULL ? fault : "leaks", difference != NULL ? difference : "");
  return function != NULL;
}

static void starve_trial(const trial_entry* entry, subject chosen) {
  char* expected[MOST_CALLS + 1] = {NULL};
  for (long spared = 0; take_turn(entry, chosen, (plan){spared, false, true, -1}, expected);
       spared++)
    for (int lasting = 0; lasting < 2; lasting++)
      take_turn(entry, chosen, (plan){spared, lasting, false, -1}, expected);
  for (size_t i = 0; i < COUNT_OF(expected); i++)
    free(expected[i]);
}

static void prepare(scene_kind kind) {
  prepare_scene(prepared_kind = kind);
  path = scratch_file((byte_span){(unsigned char*)old_contents, sizeof old_contents});
}

void run_trial(const trial_entry* entry, int row) {
  scene_kind kind = 0;
  while ((entry->where & 1U << kind) == 0 || row-- > 0)
    kind++;
  prepare(kind);
  /* The first run may set up what the process then keeps. */
  free(run_unharmed(entry, 0, -1));
  for (subject chosen = 0; chosen < (entry->where & EACH_SUBJECT ? SUBJECT_COUNT : 1); chosen++)
    starve_trial(entry, chosen);
}

TEST(every_exported_function_has_a_trial) {
  for (const trial_entry* entry = entries; entry != NULL; entry = entry->next) {
    prepare(__builtin_ctz(entry->where));
    free(run_unharmed(entry, 0, -1));
    scratch_release();
  }
  const byte_span script = scratch_read_file(VERSION_SCRIPT);
  const char* text = scratch_format("%.*s", (int)script.size, script.data);
  const char* missing = "";
  int count = 0;
  for (; (text = strstr(text, " ctf_")) != NULL; text++, count++) {
    const char* word = scratch_format("%.*s;", (int)strcspn(text, ";"), text);
    if (strstr(tried, word) == NULL)
      missing = scratch_format("%s%s", missing, word);
  }
  ck_assert_int_gt(count, 0);
  ck_assert_msg(*missing == '\0', "never run with failing allocations:%s", missing);
}
