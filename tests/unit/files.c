/* Opening files by name and by descriptor. */
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "testing.h"

static byte_span dict_bytes(bool big_endian, unsigned flags) {
  raw_dict* raw = raw_new_as((raw_format){.version = 4, .big_endian = big_endian});
  raw->flags |= flags;
  raw_object_symbol(raw, NULL, raw_int(raw, "int", 4));
  return raw_finish(raw);
}

static raw_symtab* one_symbol(raw_elf_class elf_class, const char* name) {
  raw_symtab* symtab = raw_symtab_new_as(elf_class);
  raw_symbol(symtab, name, STT_OBJECT);
  return symtab;
}

static byte_span in_archive(byte_span dict) {
  return raw_archive(CTF_MODEL_NATIVE, ARCHIVE_MEMBERS({".ctf", dict}));
}

enum { CONTAINER_COUNT = 4 };

static byte_span container(int index) {
  byte_span dict = dict_bytes(index == 1, 0);
  if (index == 2)
    return in_archive(dict);
  return index == 3
             ? raw_elf((raw_elf_contents){.elf_class = {sizeof(void*) == 8, false}, .ctf = dict})
             : dict;
}

static ctf_dict_t* open_file(byte_span contents) {
  return open_member(keep_archive(ctf_open(scratch_file(contents), NULL, NULL)), NULL);
}

static int file_error(const char* path, const char* target) {
  int error = 0;
  ck_assert_ptr_null(ctf_open(path, target, &error));
  return error;
}

TEST_EACH(every_container_opens_by_name, CONTAINER_COUNT) {
  int error = -1;
  ctf_dict_t* dict =
      open_member(keep_archive(ctf_arc_open(scratch_file(container(row)), &error)), NULL);
  assert_error(error, 0);
  assert_name(dict, 1, "int");
  ck_assert_int_eq(ctf_getmodel(dict), CTF_MODEL_NATIVE);
  ck_assert_ptr_null(ctf_getsymsect(dict).cts_data);
}

TEST_EACH(a_descriptor_is_neither_moved_nor_closed, CONTAINER_COUNT) {
  const char* path = scratch_file(container(row));
  int fd = open(path, O_RDONLY);
  ck_assert_int_eq(lseek(fd, 7, SEEK_SET), 7);
  ctf_archive_t* archive = ctf_fdopen(fd, path, NULL, NULL);
  ck_assert_ptr_nonnull(archive);
  assert_text(list_archive(archive, false), ".ctf");
  ctf_close(archive);
  ck_assert_int_eq(lseek(fd, 0, SEEK_CUR), 7);
  ck_assert_int_eq(close(fd), 0);
}

TEST_EACH(the_descriptor_is_read_and_not_the_name, CONTAINER_COUNT) {
  const char* path = scratch_file(container(row));
  int fd = open(path, O_RDONLY);
  ck_assert_int_eq(unlink(path), 0);
  ctf_archive_t* archive = keep_archive(ctf_fdopen(fd, path, NULL, NULL));
  close(fd);
  assert_name(open_member(archive, NULL), 1, "int");
}

/* A child writes a byte at a time, and then more than a pipe holds, which nothing refers to. */
static void feed(int fd, byte_span bytes, bool is_endless) {
  static const char zeros[4096];
  bool is_read = true;
  for (size_t i = 0; i < bytes.size; i++)
    is_read &= write(fd, bytes.data + i, 1) == 1;
  for (int i = 0; is_read && (is_endless || i < 64); i += !is_endless)
    is_read = write(fd, zeros, sizeof zeros) == sizeof zeros;
  _exit(!is_read);
}

static int fed_pipe(byte_span bytes, bool is_endless) {
  int ends[2];
  ck_assert_int_eq(pipe(ends), 0);
  if (fork() == 0) {
    close(ends[0]);
    feed(ends[1], bytes, is_endless);
  }
  close(ends[1]);
  return ends[0];
}

static int status_of_child(void) {
  int status = -1;
  ck_assert_int_gt(wait(&status), 0);
  return status;
}

TEST_EACH(a_pipe_is_read_to_its_end_even_if_it_does_not_block, 2 * CONTAINER_COUNT) {
  const int fd = fed_pipe(container(row / 2), false);
  fcntl(fd, F_SETFL, row % 2 == 0 ? 0 : O_NONBLOCK);
  ctf_archive_t* archive = keep_archive(ctf_fdopen(fd, NULL, NULL, NULL));
  close(fd);
  ck_assert_int_eq(status_of_child(), 0);
  assert_name(open_member(archive, NULL), 1, "int");
}

TEST_EACH(a_fifo_is_waited_for, CONTAINER_COUNT) {
  const byte_span bytes = container(row);
  const char* path = scratch_file(bytes);
  ck_assert(unlink(path) == 0 && mkfifo(path, 0600) == 0);
  if (fork() == 0) {
    usleep(20000);
    feed(open(path, O_WRONLY), bytes, false);
  }
  assert_name(open_member(keep_archive(ctf_open(path, NULL, NULL)), NULL), 1, "int");
  ck_assert_int_eq(status_of_child(), 0);
}

TEST_EACH(an_endless_pipe_is_refused, 2) {
  const int fd = fed_pipe(row == 0 ? scratch_copy("text", 4, 0) : container(0), true);
  int error = 0;
  ck_assert_ptr_null(ctf_fdopen(fd, "endless", NULL, &error));
  close(fd);
  status_of_child();
  assert_contains(list_diagnostics(NULL), row == 0 ? "not recognized" : "limit of 1073741824");
  assert_error(error, row == 0 ? ECTF_FMT : EFBIG);
}

static const char* thin_library_of(const char* member) {
  const char* name = scratch_format("%s/\n%s", member, strlen(member) % 2 == 0 ? "" : "\n");
  const char* text =
      scratch_format("!<thin>\n%-48s%-10zu`\n%s%-48s%-10d`\n", "//", strlen(name), name, "/0", 0);
  return scratch_file(scratch_copy(text, strlen(text), 0));
}

TEST(a_fifo_that_a_thin_library_names_is_not_waited_for) {
  const char* path = scratch_file(container(0));
  ck_assert(unlink(path) == 0 && mkfifo(path, 0600) == 0);
  assert_error(file_error(thin_library_of(path), NULL), ECTF_FMT);
  assert_contains(list_diagnostics(NULL), "is not a regular file");
}

TEST_EACH(a_lease_is_waited_for, 2) {
  const char* leased = scratch_file(container(3));
  const char* path = row == 0 ? leased : thin_library_of(leased);
  int ready[2];
  ck_assert_int_eq(pipe(ready), 0);
  if (fork() == 0) {
    /* SIGIO, which tells of the open, ends this process and so the lease. */
    const bool holds = fcntl(open(leased, O_RDWR), F_SETLEASE, F_WRLCK) == 0;
    if (write(ready[1], "", 1) == 1 && holds)
      sleep(60);
    _exit(0);
  }
  char byte;
  ck_assert_int_eq(read(ready[0], &byte, 1), 1);
  close(ready[0]);
  close(ready[1]);
  assert_name(open_member(keep_archive(ctf_open(path, NULL, NULL)), NULL), 1, "int");
  status_of_child();
}

TEST(system_errors_come_through) {
  int error = 0;
  assert_error(file_error(DATA_DIR "/absent", NULL), ENOENT);
  assert_error(file_error(DATA_DIR, NULL), EISDIR);
  ck_assert_ptr_null(ctf_fdopen(-1, "closed", NULL, &error));
  assert_error(error, EBADF);
}

TEST(an_empty_file_has_no_format) {
  assert_error(file_error(scratch_file(scratch_copy("", 0, 0)), NULL), ECTF_FMT);
}

TEST(an_empty_library_has_no_ctf) {
  const char* text = "!<arch>\n";
  assert_error(file_error(scratch_file(scratch_copy(text, strlen(text), 0)), NULL), ECTF_NOCTFDATA);
}

TEST_EACH(text_and_cut_libraries_have_the_wrong_format, 2) {
  const char* text = row == 0 ? "Nothing but a line of text.\n" : "!<arch>\nmember.o/";
  const char* path = scratch_file(scratch_copy(text, strlen(text), 0));
  assert_error(file_error(path, NULL), ECTF_FMT);
  assert_contains(list_diagnostics(NULL),
                  scratch_format("error: BFD format problem in %s: ", path));
}

TEST(an_unknown_target_is_refused) {
  const char* path = scratch_file(container(3));
  assert_error(file_error(path, "no-such-target"), ECTF_FMT);
  assert_contains(list_diagnostics(NULL), scratch_format("error: cannot open BFD from %s: ", path));
}

TEST_EACH(an_object_without_ctf_fails_silently, RAW_ELF_CLASS_COUNT) {
  const char* path = scratch_file(raw_elf((raw_elf_contents){.elf_class = raw_elf_class_at(row)}));
  assert_error(file_error(path, NULL), ECTF_NOCTFDATA);
  assert_text(list_diagnostics(NULL), "");
}

TEST(a_null_section_from_a_bfd_is_refused) {
  const ctf_sect_t section = {".ctf", NULL, 0, 1};
  int error = 0;
  ck_assert_ptr_null(ctf_bfdopen_ctfsect(NULL, &section, &error));
  assert_error(error, ECTF_FMT);
  assert_contains(list_diagnostics(NULL), "error: ctf_bfdopen(): CTF section is NULL: ");
}

TEST_EACH(objects_of_any_class_supply_their_symbols, RAW_ELF_CLASS_COUNT) {
  raw_elf_class elf_class = raw_elf_class_at(row);
  ctf_dict_t* dict =
      open_file(raw_elf((raw_elf_contents){.elf_class = elf_class,
                                           .ctf = dict_bytes(elf_class.big_endian, 0),
                                           .symtab = one_symbol(elf_class, "count")}));
  assert_text(list_symbols(dict, false), "count:1");
  ck_assert_int_eq(ctf_getmodel(dict), elf_class.is_64_bit ? CTF_MODEL_LP64 : CTF_MODEL_ILP32);
}

static const struct {
  unsigned flags;
  bool has_symtab, has_dynsym;
  const char* symbols;
} choices[] = {
    {0, true, true, "static:1"},
    {CTF_F_DYNSTR, true, true, "dynamic:1"},
    {0, false, true, ""},
    {CTF_F_DYNSTR, true, false, ""},
};

TEST_EACH(a_flag_chooses_the_symbol_table_with_no_fallback, 2 * COUNT_OF(choices)) {
  raw_elf_class elf_class = {true, HOST_IS_BIG_ENDIAN};
  int choice = row / 2;
  byte_span ctf = dict_bytes(HOST_IS_BIG_ENDIAN, choices[choice].flags);
  ctf_dict_t* dict = open_file(raw_elf((raw_elf_contents){
      .elf_class = elf_class,
      .ctf = row % 2 == 0 ? ctf : in_archive(ctf),
      .symtab = choices[choice].has_symtab ? one_symbol(elf_class, "static") : NULL,
      .dynsym = choices[choice].has_dynsym ? one_symbol(elf_class, "dynamic") : NULL,
  }));
  assert_text(list_symbols(dict, false), choices[choice].symbols);
}
