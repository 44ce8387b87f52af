/* When a link or merge starts threads, and that nothing but its speed shows it. */
#include "linking.h"

#include <ctf-ext.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>

enum { LARGE_UNITS = 12, LARGE_STRUCTS = 2500 };

static int attempts;
static bool refuse_threads;
static pthread_t caller;
static int callbacks, foreign_callbacks;

/* Takes the place of the C library's. */
__attribute__((visibility("default"))) int pthread_create(pthread_t* thread,
                                                          const pthread_attr_t* attributes,
                                                          void* (*start)(void*), void* argument) {
  attempts++;
  if (refuse_threads)
    return EAGAIN;
  /* A sanitizer has to see each thread start, even when its runtime is linked in statically. */
  void* real = dlsym(RTLD_DEFAULT, "__interceptor_pthread_create");
  if (real == NULL)
    real = dlsym(RTLD_NEXT, "pthread_create");
  return (__extension__(__typeof__(&pthread_create)) real)(thread, attributes, start, argument);
}

static bool has_several_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) > 1;
}

static void note_callback(void) {
  callbacks++;
  foreign_callbacks += !pthread_equal(pthread_self(), caller);
}

static int keep_variable(ctf_dict_t* input, const char* name, ctf_id_t type, void* argument) {
  (void)input, (void)name, (void)type, (void)argument;
  note_callback();
  return 0;
}

static char* keep_name(ctf_dict_t* output, const char* name, void* argument) {
  (void)output, (void)name, (void)argument;
  note_callback();
  return NULL;
}

/* A third of the structs differ from unit to unit. */
static raw_dict* large_unit(unsigned number, unsigned structs) {
  raw_dict* unit = new_unit(scratch_format("%u.c", number));
  ctf_id_t last = INT;
  for (unsigned s = number; s < number + structs; s++)
    last = raw_pointer(unit, raw_struct(unit, scratch_format("s%u", s), s % 3 ? 8 : 8 + number,
                                        MEMBERS({"x", last, 0})));
  raw_variable(unit, "v", last);
  return unit;
}

/* NULL leaves the number of threads open. */
static byte_span link_with_threads(const char* cap, unsigned structs) {
  ck_assert_int_eq(cap ? setenv("LIBCTF_THREADS", cap, 1) : unsetenv("LIBCTF_THREADS"), 0);
  attempts = callbacks = foreign_callbacks = 0;
  caller = pthread_self();
  ctf_dict_t* output = new_dict();
  for (unsigned i = 0; i < LARGE_UNITS; i++)
    add_input(output, raw_finish(large_unit(i, structs)), scratch_format("%u.o", i));
  assert_ok(output, ctf_link_set_variable_filter(output, keep_variable, NULL));
  ctf_link_set_memb_name_changer(output, keep_name, NULL);
  assert_ok(output, ctf_link(output, 0));
  return link_bytes(output, 4096);
}

TEST(a_small_link_starts_no_thread) {
  link_with_threads(NULL, 20);
  ck_assert_int_eq(attempts, 0);
}

TEST(a_large_link_starts_threads_unless_capped_and_gives_the_same_bytes) {
  byte_span alone = link_with_threads("1", LARGE_STRUCTS);
  ck_assert_int_eq(attempts, 0);
  static const char* const caps[] = {NULL, "2", "0", "many"};
  for (size_t i = 0; i < COUNT_OF(caps); i++) {
    assert_same_bytes(alone, link_with_threads(caps[i], LARGE_STRUCTS));
    ck_assert_int_eq(attempts > 0, has_several_cores());
  }
}

TEST(a_large_merge_starts_threads_unless_capped_and_gives_the_same_bytes) {
  ctf_dict_t* dicts[LARGE_UNITS];
  for (unsigned i = 0; i < LARGE_UNITS; i++)
    dicts[i] = open_raw(large_unit(i, LARGE_STRUCTS));
  attempts = 0;
  ck_assert_int_eq(setenv("LIBCTF_THREADS", "1", 1), 0);
  const byte_span alone = written(keep_dict(ctf_ext_merge(dicts, LARGE_UNITS, NULL)));
  ck_assert_int_eq(attempts, 0);
  ck_assert_int_eq(unsetenv("LIBCTF_THREADS"), 0);
  assert_same_bytes(alone, written(keep_dict(ctf_ext_merge(dicts, LARGE_UNITS, NULL))));
  ck_assert_int_eq(attempts > 0, has_several_cores());
}

TEST(failing_to_start_a_thread_is_no_error) {
  byte_span alone = link_with_threads("1", LARGE_STRUCTS);
  refuse_threads = true;
  byte_span refused = link_with_threads(NULL, LARGE_STRUCTS);
  refuse_threads = false;
  ck_assert_int_eq(attempts > 0, has_several_cores());
  assert_same_bytes(alone, refused);
}

TEST(callbacks_run_on_the_callers_thread) {
  link_with_threads(NULL, LARGE_STRUCTS);
  ck_assert_int_eq(callbacks, LARGE_UNITS + (LARGE_UNITS + 1));
  ck_assert_int_eq(foreign_callbacks, 0);
}

TEST(a_dict_compressed_in_shards_is_one_zlib_stream) {
  raw_dict* unit = new_unit("a.c");
  for (unsigned s = 0; s < 60000; s++)
    raw_struct(unit, scratch_format("s%u", s * 7919), 4, MEMBERS({"x", INT, 0}));
  const byte_span plain = link_bytes(linked(0, UNITS(unit)), SIZE_MAX);
  ck_assert_uint_gt(plain.size, 1 << 20);
  ck_assert_int_eq(setenv("LIBCTF_THREADS", "1", 1), 0);
  const byte_span packed = link_bytes(linked(0, UNITS(unit)), 0);
  ck_assert_int_eq(unsetenv("LIBCTF_THREADS"), 0);
  assert_same_bytes(packed, link_bytes(linked(0, UNITS(unit)), 0));

  const size_t header = sizeof(ctf_header_t);
  unsigned char* body = scratch_alloc(plain.size);
  uLongf produced = plain.size;
  uLong consumed = packed.size - header;
  ck_assert_int_eq(uncompress2(body, &produced, packed.data + header, &consumed), Z_OK);
  ck_assert_uint_eq(consumed, packed.size - header);
  ck_assert_uint_eq(produced, plain.size - header);
  ck_assert(memcmp(body, plain.data + header, produced) == 0);
}
