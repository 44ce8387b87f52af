/* The calls of libctf-dwarf. tests/dwarf judges the types that they give. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "dwarf_calls.h"

static const char* program_path(void) {
  return scratch_file(raw_dwarf_finish(dwarf_program(3, 1)));
}

static int error_with(const ctf_dwarf_options_t* options) {
  int error = 0;
  ctf_archive_t* archive = ctf_dwarf_open(program_path(), options, &error);
  ctf_close(archive);
  return archive != NULL ? 0 : error;
}

static void assert_is_the_program(ctf_dict_t* dict) {
  assert_size(dict, "struct s2_0", 4);
  assert_name(dict, ctf_lookup_by_symbol(dict, 1), "int");
  assert_name(dict, ctf_lookup_by_symbol(dict, 2), "int (*) (struct shared *)");
  assert_name(dict, ctf_lookup_variable(dict, "state"), "int");
}

/* ---- Options ---- */

TEST_EACH(the_forms, DWARF_FORMS) {
  const conversion result = convert_path(program_path(), row);
  ctf_dict_t* dict = dict_of(result);
  assert_is_the_program(dict);
  assert_text(result.messages, "");
  const bool is_linked = row == CTF_DWARF_LINKED;
  assert_text(list_archive(result.archive, false), is_linked ? ".ctf 0.c 1.c 2.c" : ".ctf");
  ctf_dict_t* last = is_linked ? open_member(result.archive, "2.c") : dict;
  assert_size(last, "struct shared", is_linked ? 8 : 4);
  ck_assert_int_eq(ctf_ext_format(dict),
                   row == CTF_DWARF_ANNOTATED ? CTF_EXT_FORMAT_BTF : CTF_EXT_FORMAT_GNU_V3);
  ck_assert_int_eq(ctf_ext_arc_file_model(result.archive), CTF_MODEL_LP64);
}

TEST(the_separated_form_has_rivals_only_in_children) {
  const conversion result = convert_path(program_path(), CTF_DWARF_SEPARATED);
  ctf_dict_t* parent = dict_of(result);
  assert_size(parent, "struct shared", -1);
  assert_size(open_member(result.archive, "0.c"), "struct shared", 4);
  assert_size(open_member(result.archive, "2.c"), "struct shared", 8);
}

TEST(without_options_the_dict_is_annotated) {
  ctf_dict_t* dict = open_member(keep_archive(ctf_dwarf_open(program_path(), NULL, NULL)), NULL);
  assert_declaration(dict, ctf_ext_lookup_by_kind(dict, CTF_EXT_K_FUNC_LINKAGE, "run"), "run",
                     "int run(struct shared *with)");
}

static int cancel_at_once(uint64_t done, uint64_t total, void* arg) {
  (void)done, (void)total, (void)arg;
  return 1;
}

TEST_EACH(an_earlier_releases_options_lack_the_last_fields, 2) {
  const size_t size =
      row == 0 ? offsetof(ctf_dwarf_options_t, form) : offsetof(ctf_dwarf_options_t, progress);
  const ctf_dwarf_options_t options = {
      .size = size, .form = CTF_DWARF_LINKED, .progress = cancel_at_once};
  assert_error(error_with(&options), 0);
  const void* exact = scratch_copy(&options, size, 0).data;
  ck_assert_uint_eq(ctf_archive_count(keep_archive(ctf_dwarf_open(program_path(), exact, NULL))),
                    row == 0 ? 1 : 4);
}

TEST(a_later_releases_options_must_leave_their_new_fields_zero) {
  struct {
    ctf_dwarf_options_t options;
    size_t more;
  } later = {{.size = sizeof later}, 0};
  assert_error(error_with(&later.options), 0);
  later.more = 1;
  assert_error(error_with(&later.options), EINVAL);
}

TEST_EACH(bad_options, 4) {
  const ctf_dwarf_options_t rows[] = {{.size = 0},
                                      {.size = sizeof(size_t) - 1},
                                      {.size = sizeof *rows, .form = CTF_DWARF_SEPARATED + 1},
                                      {.size = sizeof *rows, .form = SIZE_MAX / 2 + 1}};
  assert_error(error_with(&rows[row]), EINVAL);
}

/* ---- Progress ---- */

typedef struct {
  pthread_t caller;
  int calls, last_call; /* It cancels in that one, unless that is 0. */
  uint64_t done, total;
  const char* fault;
} watcher;

static int watch(uint64_t done, uint64_t total, void* arg) {
  watcher* seen = arg;
  if (!pthread_equal(pthread_self(), seen->caller))
    seen->fault = "it is called on another thread";
  else if (done < seen->done || total < seen->total || done > total)
    seen->fault = "a number falls, or done passes the total";
  else if (seen->calls > 0 && seen->done == seen->total)
    seen->fault = "it is called after the end";
  seen->done = done;
  seen->total = total;
  return ++seen->calls == seen->last_call ? -1 : 0;
}

static int error_when_watched(const char* path, size_t form, watcher* seen) {
  seen->caller = pthread_self();
  const ctf_dwarf_options_t options = {
      .size = sizeof options, .form = form, .progress = watch, .progress_arg = seen};
  int error = 0;
  ctf_archive_t* archive = ctf_dwarf_open(path, &options, &error);
  ctf_close(archive);
  assert_text(seen->fault, NULL);
  return archive != NULL ? 0 : error;
}

TEST_EACH(progress_ends_at_its_total, DWARF_FORMS) {
  watcher seen = {0};
  assert_error(error_when_watched(program_path(), row, &seen), 0);
  ck_assert_int_gt(seen.calls, 1);
  ck_assert_uint_eq(seen.done, seen.total);
}

TEST_EACH(any_call_can_cancel_and_is_then_the_last, DWARF_FORMS) {
  const char* path = program_path();
  watcher whole = {0};
  error_when_watched(path, row, &whole);
  for (int call = 1; call <= whole.calls; call++) {
    watcher seen = {.last_call = call};
    assert_error(error_when_watched(path, row, &seen), ECANCELED);
    ck_assert_int_eq(seen.calls, call);
  }
  assert_is_the_program(dict_of(convert_path(path, row)));
}

static int convert_again(uint64_t done, uint64_t total, void* path) {
  (void)done, (void)total;
  assert_is_the_program(dict_of(convert_path(path, CTF_DWARF_MERGED)));
  return 0;
}

TEST(the_callback_can_convert) {
  assert_error(error_with(&(ctf_dwarf_options_t){.size = sizeof(ctf_dwarf_options_t),
                                                 .progress = convert_again,
                                                 .progress_arg = (void*)program_path()}),
               0);
}

static void list_unit(const char* name, void* listing) { listing_add(listing, name); }

TEST_EACH(each_unit_is_named_in_order, DWARF_FORMS) {
  raw_buffer listing = {0};
  assert_error(error_with(&(ctf_dwarf_options_t){.size = sizeof(ctf_dwarf_options_t),
                                                 .form = row,
                                                 .unit = list_unit,
                                                 .unit_arg = &listing}),
               0);
  assert_text(listing_text(&listing), "0.c 1.c 2.c");
}

/* ---- Files and descriptors ---- */

static int lowest_free_descriptor(void) {
  const int fd = dup(STDERR_FILENO);
  close(fd);
  return fd;
}

TEST_EACH(the_file_is_not_used_again, DWARF_FORMS) {
  const char* path = program_path();
  const int free_before = lowest_free_descriptor();
  const conversion result = convert_path(path, row);
  ck_assert_int_eq(lowest_free_descriptor(), free_before);
  ck_assert_int_eq(truncate(path, 0), 0);
  assert_is_the_program(dict_of(result));
  assert_same_bytes(written(dict_of(result)), written(dict_of(convert_path(program_path(), row))));
}

TEST(a_descriptor_is_read_from_its_start_and_left_as_it_was) {
  const int fd = open(program_path(), O_RDONLY);
  lseek(fd, 7, SEEK_SET);
  assert_is_the_program(open_member(keep_archive(ctf_dwarf_fdopen(fd, NULL, NULL, NULL)), NULL));
  ck_assert_int_eq(lseek(fd, 0, SEEK_CUR), 7);
  close(fd);
}

/* A child process writes the bytes. */
static int pipe_with(byte_span bytes) {
  int ends[2];
  ck_assert_int_eq(pipe(ends), 0);
  if (fork() == 0)
    _exit(write(ends[1], bytes.data, bytes.size) != (ssize_t)bytes.size);
  close(ends[1]);
  return ends[0];
}

TEST_EACH(a_pipe_is_read_to_its_end, 2) {
  const byte_span file = raw_dwarf_finish(dwarf_program(3, 2000));
  const int fd = pipe_with(file);
  ctf_archive_t* archive = row == 0 ? ctf_dwarf_fdopen(fd, NULL, NULL, NULL)
                                    : ctf_dwarf_open(scratch_format("/dev/fd/%d", fd), NULL, NULL);
  assert_same_bytes(written(open_member(keep_archive(archive), NULL)),
                    written(dict_of(convert_bytes(file, CTF_DWARF_ANNOTATED))));
  char byte = 0;
  ck_assert_int_eq(read(fd, &byte, 1), 0);
  close(fd);
  wait(NULL);
}

TEST(the_path_of_a_descriptor_finds_the_files_that_go_with_it) {
  const char* split = scratch_file(raw_dwarf_finish(dwarf_split_unit(7)));
  const int fd = pipe_with(raw_dwarf_finish(dwarf_skeleton("gone", strrchr(split, '/') + 1, 7)));
  ctf_archive_t* archive = ctf_dwarf_fdopen(fd, scratch_format("%s.program", split), NULL, NULL);
  ctf_dict_t* dict = open_member(keep_archive(archive), NULL);
  assert_size(dict, "struct cited", 4);
  close(fd);
  wait(NULL);
}

TEST_EACH(a_compiled_object, DWARF_FORMS) {
  ctf_dict_t* dict = dict_of(convert_path(INPUT_DIR "/packet-dwarf.o", row));
  assert_size(dict, "struct packet", 16);
  assert_name(dict, ctf_lookup_by_symbol_name(dict, "grid"), "short int [2][7]");
  assert_name(dict, ctf_lookup_by_symbol_name(dict, "drop_packet"), "int (*) (int, ...)");
}

/* ---- Errors ---- */

TEST(null_arguments) {
  int error = 0;
  ck_assert_ptr_null(ctf_dwarf_open(NULL, NULL, &error));
  assert_error(error, EINVAL);
  ck_assert_ptr_null(ctf_dwarf_open(NULL, NULL, NULL));
  ck_assert_ptr_null(ctf_dwarf_fdopen(-1, NULL, NULL, &error));
  assert_error(error, EBADF);
  ck_assert_ptr_null(ctf_dwarf_fdopen(-1, NULL, NULL, NULL));
}

TEST(the_errors_of_open) {
  const char* missing = scratch_format("%s.missing", program_path());
  assert_error(convert_path(missing, 0).error, ENOENT);
  assert_error(convert_path(INPUT_DIR, 0).error, EISDIR);
}

TEST_EACH(a_file_that_is_not_elf, 3) {
  const byte_span contents[] = {scratch_copy("", 0, 0), scratch_copy("int main;\n", 10, 0),
                                raw_finish(new_unit("a.c"))};
  const char* path = scratch_file(contents[row]);
  assert_refusal(convert_path(path, 0), ECTF_FMT, path);
}

TEST(a_file_without_dwarf) {
  const conversion result = convert_path(INPUT_DIR "/packet.so", 0);
  assert_refusal(result, ECTF_NOCTFDATA, "packet.so");
  assert_contains(result.messages, "-g");
}

TEST(a_message_has_the_path_of_a_descriptor) {
  const int fd = open(INPUT_DIR "/packet.so", O_RDONLY);
  ck_assert_ptr_null(ctf_dwarf_fdopen(fd, "100%s given", NULL, NULL));
  assert_contains(list_diagnostics(NULL), "100%s given");
  ck_assert_int_eq(close(fd), 0);
}

TEST(a_unit_without_types) {
  raw_dwarf* dwarf = raw_dwarf_new();
  raw_unit(dwarf, "a.c");
  DIE(dwarf, 0, subprogram, NAMED("run"), raw_function_at(dwarf, "run"));
  raw_unit_end(dwarf);
  assert_refusal(convert_dwarf(dwarf, 0), ECTF_NOCTFDATA, "-g1");
}

static void add_foreign_units(raw_dwarf* dwarf, int count) {
  for (int i = 0; i < count; i++) {
    raw_unit_header(dwarf, DW_UT_compile, 0, 0);
    PARENT_DIE(dwarf, 0, compile_unit, NAMED("a.cc"), AT(language, data1, DW_LANG_C_plus_plus));
    DIE(dwarf, 0, structure_type, NAMED("foreign"), SIZED(1));
    raw_unit_end(dwarf);
  }
}

TEST(only_other_languages) {
  raw_dwarf* dwarf = raw_dwarf_new();
  add_foreign_units(dwarf, 1);
  assert_refusal(convert_dwarf(dwarf, 0), ECTF_NOCTFDATA, "C++");
}

TEST_EACH(other_languages_are_counted_in_one_warning, DWARF_FORMS) {
  raw_dwarf* dwarf = dwarf_program(3, 1);
  add_foreign_units(dwarf, 17);
  const conversion result = convert_dwarf(dwarf, row);
  ctf_dict_t* dict = dict_of(result);
  assert_is_the_program(dict);
  assert_not_found(dict, "struct foreign");
  assert_contains(result.messages, "warning: ");
  assert_contains(result.messages, "17");
  assert_text(strchr(result.messages, '\n'), "\n");
}

TEST(a_static_library_of_several_machines) {
  raw_dwarf* narrow = raw_dwarf_new_as((raw_elf_class){false, HOST_IS_BIG_ENDIAN});
  raw_unit(narrow, "b.c");
  raw_int_die(narrow, INT);
  raw_unit_end(narrow);
  const byte_span library =
      raw_static_library(raw_dwarf_finish(dwarf_program(1, 0)), raw_dwarf_finish(narrow));
  assert_refusal(convert_bytes(library, 0), ECTF_DMODEL, "1.o");
}
