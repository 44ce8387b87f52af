/* A child that is forked while another thread is in the library can use all that it inherits. */
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "testing.h"

enum { STRUCTS = 20000, WIDE = 40, ROUNDS = 4, MOST_FORKS = 50, PATIENCE_SECONDS = 60 };

static ctf_id_t struct_at(int number) { return 2 + (2 * (ctf_id_t)number); }

/* Large, so that opening it and building each index take long enough for a fork to fall inside. */
static byte_span sample(void) {
  raw_dict* raw = raw_new();
  raw_int(raw, "int", 4);
  raw_member members[WIDE];
  for (int i = 0; i < WIDE; i++)
    members[i] = (raw_member){scratch_format("m%d", i), 1, 32 * (uint64_t)i};
  for (int i = 0; i < STRUCTS; i++)
    raw_pointer(raw, raw_struct(raw, scratch_format("s%d", i), 4 * (uint64_t)WIDE, members,
                                i % 16 == 0 ? WIDE : 1));
  return raw_archive(CTF_MODEL_NATIVE, ARCHIVE_MEMBERS({".ctf", raw_finish(raw)}));
}

static bool answers_rightly(ctf_archive_t* archive) {
  ctf_next_t* next = NULL;
  ctf_dict_t* dict = ctf_archive_next(archive, &next, NULL, 0, NULL);
  ctf_next_destroy(next);
  bool right = ctf_lookup_by_name(dict, "struct s7") == struct_at(7) &&
               ctf_lookup_by_name(dict, "struct s8 *") == struct_at(8) + 1 &&
               ctf_lookup_by_name(dict, "struct s9 (*)") == struct_at(9) + 1 &&
               ctf_type_align(dict, struct_at(0)) == 4;
  ctf_membinfo_t member;
  for (int i = 0; i < STRUCTS; i += 16)
    right &= ctf_member_info(dict, struct_at(i), "m3", &member) == 0 && member.ctm_offset == 96;
  ctf_dict_close(dict);
  return right;
}

/* The failure goes on the queue of messages that all threads share. */
static bool fails_to_open(void) {
  int error = 0;
  return ctf_bfdopen_ctfsect(NULL, NULL, &error) == NULL && error == ECTF_FMT;
}

static bool is_done;

static void* query(void* archive) {
  const bool right = answers_rightly(archive);
  __atomic_store_n(&is_done, true, __ATOMIC_RELEASE);
  return right ? archive : NULL;
}

static void* keep_reading_messages(void* unused) {
  for (ctf_next_t* next = NULL; !__atomic_load_n(&is_done, __ATOMIC_ACQUIRE) || next != NULL;)
    free(ctf_errwarning_next(NULL, &next, NULL, NULL));
  return unused;
}

static void start_child(ctf_archive_t* archive) {
  const pid_t child = fork();
  if (child == 0) {
    signal(SIGALRM, SIG_DFL);
    alarm(PATIENCE_SECONDS);
    _exit(!(fails_to_open() && (archive == NULL || answers_rightly(archive))));
  }
  ck_assert_int_gt(child, 0);
}

static int count_failed_children(void) {
  int failed = 0;
  for (int status = 0; wait(&status) > 0;)
    failed += status != 0;
  return failed;
}

TEST(a_child_finds_every_index_whole_or_absent) {
  const byte_span bytes = sample();
  for (int round = 0; round < ROUNDS; round++) {
    ctf_archive_t* archive = open_archive(bytes, NULL);
    pthread_t thread;
    is_done = false;
    ck_assert_int_eq(pthread_create(&thread, NULL, query, archive), 0);
    for (int i = 0; i < MOST_FORKS && !__atomic_load_n(&is_done, __ATOMIC_ACQUIRE); i++)
      start_child(archive);
    void* right = NULL;
    ck_assert_int_eq(pthread_join(thread, &right), 0);
    ck_assert_ptr_nonnull(right);
    ck_assert_int_eq(count_failed_children(), 0);
  }
}

TEST(a_child_can_queue_a_message) {
  pthread_t thread;
  is_done = false;
  ck_assert_int_eq(pthread_create(&thread, NULL, keep_reading_messages, NULL), 0);
  for (int i = 0; i < 10 * MOST_FORKS; i++)
    start_child(NULL);
  __atomic_store_n(&is_done, true, __ATOMIC_RELEASE);
  ck_assert_int_eq(pthread_join(thread, NULL), 0);
  list_diagnostics(NULL);
  ck_assert_int_eq(count_failed_children(), 0);
}

static int handled;

static void use_library(void) { handled += fails_to_open(); }

TEST(the_programs_own_fork_handlers_may_call_the_library) {
  ck_assert_int_eq(pthread_atfork(use_library, use_library, use_library), 0);
  ck_assert(fails_to_open());
  start_child(NULL);
  ck_assert_int_eq(count_failed_children(), 0);
  ck_assert_int_eq(handled, 2);
  list_diagnostics(NULL);
}
