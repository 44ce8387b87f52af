/* Writing one dict to memory, descriptors and gzip streams. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "building.h"

static ctf_dict_t* sample(void) {
  ctf_dict_t* dict = new_dict();
  ctf_id_t number = add_int(dict, "int", 32);
  add_struct(dict, "s", TYPES(number, number));
  add_enum(dict, "e", "A", -2);
  add_array(dict, number, 3);
  add_slice(dict, number, 5);
  assert_ok(dict, ctf_add_func_sym(dict, "code", add_function(dict, number)));
  assert_ok(dict, ctf_add_objt_sym(dict, "data", number));
  assert_ok(dict, ctf_add_variable(dict, "v", number));
  assert_ok(dict, ctf_cuname_set(dict, "unit.c"));
  return dict;
}

static void assert_is_sample(ctf_dict_t* dict) {
  assert_text(list_members(dict, 2, 0), "a:1@0 b:1@32");
  assert_text(list_enumerators(dict, 3), "A=-2");
  assert_name(dict, 4, "int [3]");
  assert_text(describe_encoding(dict, 5), "1/0/5");
  assert_text(list_symbols(dict, true), "code:6");
  assert_text(list_symbols(dict, false), "data:1");
  assert_text(list_variables(dict), "v:1");
  assert_text(ctf_cuname(dict), "unit.c");
}

static const struct {
  int (*write)(ctf_dict_t*, int);
  size_t threshold;
} writers[] = {{ctf_write, NEVER_COMPRESS}, {ctf_compress_write, 0}};

TEST(an_empty_dict_is_a_header_and_an_empty_string) {
  byte_span bytes = written(new_dict());
  ck_assert_uint_eq(bytes.size, 53);
  ck_assert_uint_eq(header_of(bytes).cth_version, 4);
  ck_assert_uint_eq(header_of(bytes).cth_flags, 0xa);
}

TEST(compression_starts_at_the_threshold) {
  ctf_dict_t* dict = new_dict();
  add_int(dict, "int", 32);
  ck_assert_uint_eq(header_of(written_with(dict, 73)).cth_flags, 0xb);
  ck_assert_uint_eq(header_of(written_with(dict, 74)).cth_flags, 0xa);
  ck_assert_uint_eq(written(dict).size, 73);
}

TEST(a_compressed_body_is_a_zlib_stream) {
  const size_t header = sizeof(ctf_header_t);
  byte_span plain = written(sample());
  byte_span packed = written_with(sample(), 0);
  unsigned char* body = scratch_alloc(plain.size);
  uLongf size = plain.size;
  ck_assert_int_eq(uncompress(body, &size, packed.data + header, packed.size - header), Z_OK);
  ck_assert_uint_eq(size, plain.size - header);
  ck_assert_mem_eq(body, plain.data + header, size);
}

TEST_EACH(a_descriptor_is_written_at_its_position, COUNT_OF(writers)) {
  ctf_dict_t* dict = sample();
  const char* path = scratch_file(scratch_copy("abc", 3, 0));
  int fd = open(path, O_WRONLY);
  ck_assert_int_eq(lseek(fd, 2, SEEK_SET), 2);
  assert_ok(dict, writers[row].write(dict, fd));
  ck_assert_int_eq(close(fd), 0);
  byte_span file = scratch_read_file(path);
  ck_assert_mem_eq(file.data, "ab", 2);
  byte_span bytes = {file.data + 2, file.size - 2};
  assert_same_bytes(bytes, written_with(dict, writers[row].threshold));
  assert_is_sample(open_bytes(bytes, NULL));
}

TEST_EACH(a_bad_descriptor_and_a_full_disk_are_errors, COUNT_OF(writers)) {
  ctf_dict_t* dict = sample();
  assert_refused(dict, writers[row].write(dict, -1), EBADF);
  assert_contains(list_diagnostics(dict), "error: ctf_compress_write: error writing");
  int fd = open("/dev/full", O_WRONLY);
  ck_assert_int_ge(fd, 0);
  assert_refused(dict, writers[row].write(dict, fd), ENOSPC);
  close(fd);
}

/* Several pipe buffers long, even when compressed. */
static ctf_dict_t* large_dict(void) {
  enum { LETTERS = 400000 };
  char* name = scratch_alloc(LETTERS + 1);
  uint32_t state = 1;
  for (size_t i = 0; i < LETTERS; i++) {
    state = state * 1664525 + 1013904223;
    name[i] = (char)('a' + (state >> 24) % 26);
  }
  ctf_dict_t* dict = new_dict();
  add_int(dict, name, 32);
  return dict;
}

typedef struct {
  pthread_t writer;
  int fd;
  byte_span received;
  size_t capacity;
} pipe_reader;

static void ignore_signal(int number) { (void)number; }

/* With the pipe full, the first signal cuts a write short and the next finds nothing written. */
static void* interrupt_and_read(void* argument) {
  pipe_reader* reader = argument;
  for (;;) {
    for (int i = 0; i < 3; i++) {
      usleep(2000);
      pthread_kill(reader->writer, SIGUSR1);
    }
    byte_span* so_far = &reader->received;
    ssize_t count = read(reader->fd, so_far->data + so_far->size, reader->capacity - so_far->size);
    if (count <= 0)
      return NULL;
    so_far->size += (size_t)count;
  }
}

TEST_EACH(short_and_interrupted_writes_are_resumed, COUNT_OF(writers)) {
  ctf_dict_t* dict = large_dict();
  byte_span expected = written_with(dict, writers[row].threshold);
  struct sigaction without_restart = {.sa_handler = ignore_signal};
  ck_assert_int_eq(sigaction(SIGUSR1, &without_restart, NULL), 0);
  int ends[2];
  ck_assert_int_eq(pipe(ends), 0);
  size_t capacity = expected.size + 1;
  pipe_reader reader = {pthread_self(), ends[0], {scratch_alloc(capacity), 0}, capacity};
  pthread_t thread;
  ck_assert_int_eq(pthread_create(&thread, NULL, interrupt_and_read, &reader), 0);
  int result = writers[row].write(dict, ends[1]);
  close(ends[1]);
  pthread_join(thread, NULL);
  close(ends[0]);
  assert_ok(dict, result);
  assert_same_bytes(reader.received, expected);
}

TEST(a_gzip_stream_gets_the_uncompressed_form_and_stays_open) {
  ctf_dict_t* dict = sample();
  const char* path = scratch_file(scratch_copy("", 0, 0));
  gzFile stream = gzopen(path, "wb");
  assert_ok(dict, ctf_gzwrite(dict, stream));
  ck_assert_int_eq(gzclose(stream), Z_OK);
  byte_span bytes = {scratch_alloc(4096), 0};
  stream = gzopen(path, "rb");
  bytes.size = (size_t)gzread(stream, bytes.data, 4096);
  gzclose(stream);
  assert_same_bytes(bytes, written(dict));
}

TEST(a_gzip_stream_on_a_full_disk_is_an_error) {
  ctf_dict_t* dict = large_dict();
  gzFile stream = gzopen("/dev/full", "wb");
  ck_assert_ptr_nonnull(stream);
  assert_fails(dict, ctf_gzwrite(dict, stream), ENOSPC);
  gzclose(stream);
}

TEST_EACH(the_environment_asks_for_the_other_byte_order_at_each_call, COUNT_OF(writers)) {
  ctf_dict_t* dict = sample();
  byte_span native = written(dict);
  ck_assert_int_eq(setenv("LIBCTF_WRITE_FOREIGN_ENDIAN", "", 1), 0);
  byte_span foreign = written_with(dict, writers[row].threshold);
  ck_assert_int_eq(unsetenv("LIBCTF_WRITE_FOREIGN_ENDIAN"), 0);
  ck_assert_uint_eq(header_of(foreign).cth_magic, __builtin_bswap16(CTF_MAGIC));
  ck_assert_uint_eq(header_of(foreign).cth_stroff, __builtin_bswap32(header_of(native).cth_stroff));
  assert_is_sample(open_bytes(foreign, NULL));
  assert_same_bytes(written(dict), native);
}

TEST(a_dict_grows_after_it_is_written) {
  ctf_dict_t* dict = sample();
  written(dict);
  assert_is_sample(dict);
  assert_ok(dict, ctf_add_member(dict, 2, "c", 1));
  assert_text(describe_layout(reopened(dict), 2), "0 32 64 / 12");
}

TEST(a_write_changes_the_strings_dump_but_not_the_header_or_data_section) {
  ctf_dict_t* dict = sample();
  const char* header = list_dump(dict, CTF_SECT_HEADER);
  assert_text(list_dump(dict, CTF_SECT_STR), "");
  ctf_dict_t* back = reopened(dict);
  assert_text(list_dump(dict, CTF_SECT_STR), list_dump(back, CTF_SECT_STR));
  assert_text(list_dump(dict, CTF_SECT_HEADER), header);
  assert_text(ctf_getdatasect(dict).cts_name, ".ctf");
  ck_assert_uint_eq(ctf_getdatasect(dict).cts_size, 52);
}
