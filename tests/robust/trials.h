/* A trial is a few calls on a fresh scene. It is run once for each allocation that they make, with
   that allocation failing, and then:
   - the call reports the lack of memory, or gives the answer and warnings that it gives otherwise;
   - a call that failed has changed nothing, and can be repeated;
   - nothing leaks. */
#ifndef TESTS_TRIALS_H
#define TESTS_TRIALS_H

#include "scenes.h"
#include "survey.h"

/* A trial may be abandoned at any tried call, so what it holds across one is kept here. */
typedef struct {
  scene scene;
  ctf_dict_t* dict; /* Where errors are read. At first the scene's. */
  subject subject;
  ctf_id_t type; /* The subject's ID. */
  ctf_next_t* next;
  ctf_dump_state_t* dump;
  ctf_dict_t* output; /* Of a link, which is completed and written when the trial ends. */
  ctf_archive_t* input;
  /* A small file, whose contents are noted when the trial ends. */
  const char* path;
  int fd;
  gzFile stream;
  int error;
  bool keeps_messages; /* Otherwise they are read after each call. */
  FILE* notes;
} trial;

enum {
  EACH_SUBJECT = 1 << SCENE_COUNT,
  ANY_SCENE = EACH_SUBJECT - 1,
  OPENED_SCENES = ANY_SCENE & ~(1 << CREATED | 1 << CREATED_CHILD),
  ONE_SCENE = 1 << GNU_OBJECT,
  /* One of each way in which a dict holds its types. */
  MAIN_SCENES = 1 << GNU_OBJECT | 1 << ARCHIVE_CHILD | 1 << SUN_CHILD | 1 << CREATED_CHILD,
};

typedef struct trial_entry {
  void (*calls)(trial*);
  unsigned where;
  struct trial_entry* next;
} trial_entry;

void register_trial(trial_entry* entry);
void run_trial(const trial_entry* entry, int row);

/* Defines a test for the scenes in `where`, whose body has `trial* t`. */
#define TRIAL(name, where)                                                                         \
  static void calls_of_##name(trial* t);                                                           \
  static trial_entry entry_of_##name = {calls_of_##name, where, NULL};                             \
  __attribute__((constructor)) static void enter_##name(void) {                                    \
    register_trial(&entry_of_##name);                                                              \
  }                                                                                                \
  TEST_EACH(name, __builtin_popcount((where)&ANY_SCENE)) { run_trial(&entry_of_##name, row); }     \
  static void calls_of_##name(trial* t __attribute__((unused)))

void before_call(trial* t, const char* function);
/* Returns whether the call lacked memory and must be repeated. `code` is 0 if it succeeded. */
bool after_call(trial* t, int code);
/* Like after_call(t, 0), for a call that cannot report anything. */
void after_sure_call(trial* t);

/* Calls the function with failing allocations, and gives its last result. `code` is the call's
   error code or 0, and may use `result`. */
#define TRY_WITH(code, function, ...)                                                              \
  ({                                                                                               \
    __typeof__(function(__VA_ARGS__)) result;                                                      \
    do {                                                                                           \
      before_call(t, #function);                                                                   \
      result = function(__VA_ARGS__);                                                              \
    } while (after_call(t, code));                                                                 \
    result;                                                                                        \
  })

/* These note the result. The first three are for functions that take and report through t->dict. */
#define TRY(function, ...)                                                                         \
  noted(t, (long)TRY_WITH((long)result == -1 ? ctf_errno(t->dict) : 0, function, t->dict,          \
                          ##__VA_ARGS__))
#define TRY_POINTER(function, ...)                                                                 \
  TRY_WITH(result == NULL ? ctf_errno(t->dict) : 0, function, t->dict, ##__VA_ARGS__)
#define TRY_TEXT(function, ...) noted_text(t, TRY_POINTER(function, ##__VA_ARGS__))
/* For functions that report through an `int*`, which is added to the arguments. */
#define TRY_OPEN(function, ...)                                                                    \
  TRY_WITH(result == NULL ? t->error : 0, function, ##__VA_ARGS__, &t->error)
#define TRY_SURE(function, ...)                                                                    \
  do {                                                                                             \
    before_call(t, #function);                                                                     \
    function(__VA_ARGS__);                                                                         \
    after_sure_call(t);                                                                            \
  } while (0)

long noted(trial* t, long number);
/* Returns whether there was a text. */
bool noted_text(trial* t, const char* text);
/* Notes the bytes of a variable. */
#define NOTE_BYTES(value) noted(t, (long)crc32(0, (const void*)&(value), sizeof(value)))

#endif
