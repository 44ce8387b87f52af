/* Conversions that use several threads, and several threads that convert at once. */
#include <pthread.h>

#include "dwarf_calls.h"

enum { CALLERS = 2 * DWARF_FORMS };

typedef struct {
  const char* path;
  size_t form;
  int last_call; /* The callback cancels in that one, unless that is 0. */
  pthread_barrier_t* barrier;
  pthread_t thread;
  int calls, foreign_calls, error;
  ctf_archive_t* archive;
} job;

/* Large enough to be worth threads. */
static const char* large_program(void) {
  raw_dwarf* dwarf = dwarf_program(40, 100);
  for (int unit = 0; unit < 8; unit++) {
    raw_unit(dwarf, "padding.c");
    DIE(dwarf, 0, label, NAMED(scratch_format("%*s", 1 << 19, "")));
    raw_int_die(dwarf, 0);
    raw_unit_end(dwarf);
  }
  dwarf->is_compressed = true;
  return scratch_file(raw_dwarf_finish(dwarf));
}

static int count_call(uint64_t done, uint64_t total, void* arg) {
  (void)done, (void)total;
  job* own = arg;
  own->foreign_calls += !pthread_equal(pthread_self(), own->thread);
  return ++own->calls == own->last_call;
}

static void* convert(void* arg) {
  job* own = arg;
  own->thread = pthread_self();
  if (own->barrier != NULL)
    pthread_barrier_wait(own->barrier);
  const ctf_dwarf_options_t options = {
      .size = sizeof options, .form = own->form, .progress = count_call, .progress_arg = own};
  own->archive = ctf_dwarf_open(own->path, &options, &own->error);
  return NULL;
}

static byte_span bytes_of(const job* done) {
  ck_assert_int_eq(done->foreign_calls, 0);
  ctf_dict_t* dict = open_member(keep_archive(done->archive), NULL);
  assert_size(dict, "struct s39_99", 4);
  return done->form == CTF_DWARF_ANNOTATED ? as_btf(dict, CTF_EXT_KERNEL_DEFAULT, NULL)
                                           : written(dict);
}

TEST(callers_at_once_get_what_one_thread_gives) {
  const char* path = large_program();
  byte_span expected[DWARF_FORMS];
  setenv("LIBCTF_THREADS", "1", 1);
  for (size_t form = 0; form < DWARF_FORMS; form++) {
    job alone = {.path = path, .form = form};
    convert(&alone);
    expected[form] = bytes_of(&alone);
  }
  unsetenv("LIBCTF_THREADS");

  pthread_barrier_t barrier;
  pthread_t threads[CALLERS];
  job jobs[CALLERS];
  ck_assert_int_eq(pthread_barrier_init(&barrier, NULL, CALLERS), 0);
  for (size_t i = 0; i < CALLERS; i++) {
    jobs[i] = (job){.path = path, .form = i % DWARF_FORMS, .barrier = &barrier};
    ck_assert_int_eq(pthread_create(&threads[i], NULL, convert, &jobs[i]), 0);
  }
  for (size_t i = 0; i < CALLERS; i++)
    ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
  pthread_barrier_destroy(&barrier);
  for (size_t i = 0; i < CALLERS; i++)
    assert_same_bytes(bytes_of(&jobs[i]), expected[i % DWARF_FORMS]);
}

/* The first calls of a process may set up what the later ones share. */
TEST(the_first_conversions_of_a_process_at_once) {
  pthread_barrier_t barrier;
  ck_assert_int_eq(pthread_barrier_init(&barrier, NULL, 2), 0);
  job one = {.path = INPUT_DIR "/packet-dwarf.o", .barrier = &barrier};
  job other = one;
  pthread_t thread;
  ck_assert_int_eq(pthread_create(&thread, NULL, convert, &other), 0);
  convert(&one);
  ck_assert_int_eq(pthread_join(thread, NULL), 0);
  pthread_barrier_destroy(&barrier);
  assert_same_bytes(written(open_member(keep_archive(one.archive), NULL)),
                    written(open_member(keep_archive(other.archive), NULL)));
}

TEST(cancelling_while_other_threads_work) {
  job cancelled = {.path = large_program(), .last_call = 2};
  convert(&cancelled);
  ck_assert_ptr_null(cancelled.archive);
  assert_error(cancelled.error, ECANCELED);
  ck_assert_int_eq(cancelled.calls, 2);
  ck_assert_int_eq(cancelled.foreign_calls, 0);
}
