/* Writing archives, and what is left when that fails. */
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "building.h"

static void remove_directory(void* path) { rmdir(path); }

static void remove_file(void* path) { unlink(path); }

static const char* new_directory(void) {
  const char* parent = getenv("TMPDIR");
  char* path = scratch_format("%s/libctf-test-XXXXXX", parent != NULL ? parent : P_tmpdir);
  ck_assert_ptr_nonnull(mkdtemp(path));
  return scratch_defer(remove_directory, path);
}

static const char* path_in(const char* directory, const char* name) {
  return scratch_defer(remove_file, scratch_format("%s/%s", directory, name));
}

static const char* list_directory(const char* path) {
  struct dirent** entries = NULL;
  int count = scandir(path, &entries, NULL, alphasort);
  raw_buffer listing = {0};
  for (int i = 0; i < count; i++) {
    listing_add(&listing, entries[i]->d_name);
    free(entries[i]);
  }
  free(entries);
  return listing_text(&listing);
}

static ctf_dict_t* dict_of(const char* name) {
  ctf_dict_t* dict = new_dict();
  add_int(dict, name, 32);
  return dict;
}

static int write_one(const char* path, ctf_dict_t* dict) {
  return ctf_arc_write(path, &dict, 1, (const char*[]){".ctf"}, NEVER_COMPRESS);
}

static int write_one_to(int fd, ctf_dict_t* dict) {
  return ctf_arc_write_fd(fd, &dict, 1, (const char*[]){".ctf"}, NEVER_COMPRESS);
}

static byte_span archive_of(ctf_dict_t** dicts, const char** names, size_t count,
                            size_t threshold) {
  const char* path = path_in(new_directory(), "out");
  assert_error(ctf_arc_write(path, dicts, count, names, threshold), 0);
  return scratch_read_file(path);
}

static byte_span archive_of_one(ctf_dict_t* dict) {
  return archive_of(&dict, (const char*[]){".ctf"}, 1, NEVER_COMPRESS);
}

TEST(members_are_sorted_and_children_find_their_parent) {
  ctf_dict_t* parent = dict_of("int");
  ctf_dict_t* child = new_child(parent);
  assert_ok(child, ctf_parent_name_set(child, ".ctf"));
  ctf_id_t pointer = add_pointer(child, 1);
  ctf_dict_t* dicts[] = {child, dict_of("other"), parent};
  const char* names[] = {"z", "m", ".ctf"};
  ctf_archive_t* archive = open_archive(archive_of(dicts, names, 3, 0), NULL);
  assert_text(list_archive(archive, false), ".ctf m z");
  assert_name(open_member(archive, "z"), pointer, "int *");
  assert_found(open_member(archive, "m"), "other", 1);
  assert_text(names[0], "z");
  ck_assert_ptr_eq(dicts[0], child);
}

TEST(no_members_give_a_bare_header) {
  byte_span bytes = archive_of(NULL, NULL, 0, 0);
  ck_assert_uint_eq(bytes.size, RAW_ARCHIVE_HEADER_SIZE);
  ck_assert_uint_eq(bytes.data[8], 0);
  ck_assert_uint_eq(ctf_archive_count(open_archive(bytes, NULL)), 0);
}

TEST(one_member_still_gives_an_archive) {
  ck_assert_mem_eq(archive_of_one(dict_of("int")).data, "\xeb\x3e\x62\xd7\xa4\xf2\x47\x8b", 8);
}

TEST(names_may_repeat_and_the_first_dict_gives_the_model) {
  ctf_dict_t* dicts[] = {dict_of("a"), dict_of("b")};
  assert_ok(dicts[0], ctf_setmodel(dicts[0], CTF_MODEL_ILP32));
  byte_span bytes = archive_of(dicts, (const char*[]){"x", "x"}, 2, 0);
  ck_assert_uint_eq(bytes.data[8], CTF_MODEL_ILP32);
  ck_assert_uint_eq(ctf_archive_count(open_archive(bytes, NULL)), 2);
}

static int list_flags(const char* name, const void* contents, size_t size, void* listing) {
  unsigned flags = header_of(scratch_copy(contents, size, 0)).cth_flags;
  listing_add(listing, scratch_format("%s:%x", name, flags));
  return 0;
}

TEST(the_threshold_applies_to_each_member) {
  ctf_dict_t* dicts[] = {dict_of("int"), dict_of("in")};
  ctf_archive_t* archive = open_archive(archive_of(dicts, (const char*[]){"a", "b"}, 2, 73), NULL);
  raw_buffer listing = {0};
  ck_assert_int_eq(ctf_archive_raw_iter(archive, list_flags, &listing), 0);
  assert_text(listing_text(&listing), "a:b b:a");
}

TEST(a_longer_file_is_replaced) {
  const char* path = scratch_file((byte_span){scratch_alloc(4096), 4096});
  assert_error(write_one(path, dict_of("int")), 0);
  assert_same_bytes(scratch_read_file(path), archive_of_one(dict_of("int")));
}

TEST(a_dict_is_written_over_the_file_it_came_from) {
  const char* path = scratch_file(archive_of_one(dict_of("int")));
  ctf_dict_t* dict = open_member(keep_archive(ctf_arc_open(path, NULL)), NULL);
  add_typedef(dict, "t", 1);
  assert_error(write_one(path, dict), 0);
  assert_name(dict, 1, "int");
  assert_found(open_member(open_archive(scratch_read_file(path), NULL), NULL), "t", 2);
}

TEST(a_symbolic_link_is_written_through) {
  const char* target = scratch_file(scratch_copy("old", 3, 0));
  const char* link = path_in(new_directory(), "link");
  ck_assert_int_eq(symlink(target, link), 0);
  assert_error(write_one(link, dict_of("int")), 0);
  assert_same_bytes(scratch_read_file(target), archive_of_one(dict_of("int")));
}

TEST(links_to_a_file_that_is_yet_to_exist_are_written_through) {
  const char* directory = new_directory();
  const char* link = path_in(directory, "link");
  const char* target = path_in(directory, "target");
  ck_assert_int_eq(symlink("middle", link), 0);
  ck_assert_int_eq(symlink(target, path_in(directory, "middle")), 0);
  assert_error(write_one(link, dict_of("int")), 0);
  assert_text(list_directory(directory), ". .. link middle target");
  assert_same_bytes(scratch_read_file(target), archive_of_one(dict_of("int")));
}

TEST(an_open_file_without_a_name_is_written_in_place) {
  const char* directory = new_directory();
  const char* path = path_in(directory, "gone");
  const char* link = path_in(directory, "link");
  int fd = open(path, O_RDWR | O_CREAT, 0600);
  ck_assert_int_eq(unlink(path), 0);
  ck_assert_int_eq(symlink(scratch_format("/proc/self/fd/%d", fd), link), 0);
  assert_error(write_one(link, dict_of("int")), 0);
  byte_span written = {scratch_alloc(4096), 0};
  written.size = (size_t)pread(fd, written.data, 4096, 0);
  close(fd);
  assert_same_bytes(written, archive_of_one(dict_of("int")));
  assert_text(list_directory(directory), ". .. link");
}

static void check_descriptor(int access) {
  byte_span expected = archive_of_one(dict_of("int"));
  const char* path = scratch_file((byte_span){scratch_alloc(4096), 4096});
  int fd = open(path, access);
  ck_assert_int_eq(lseek(fd, 1000, SEEK_SET), 1000);
  assert_error(write_one_to(fd, dict_of("int")), 0);
  ck_assert_int_eq(lseek(fd, 0, SEEK_CUR), (off_t)expected.size);
  close(fd);
  byte_span file = scratch_read_file(path);
  ck_assert_uint_eq(file.size, 4096);
  ck_assert_mem_eq(file.data, expected.data, expected.size);
}

TEST(a_descriptor_is_written_from_the_start_and_not_truncated) { check_descriptor(O_RDWR); }

TEST(a_descriptor_may_be_write_only) { check_descriptor(O_WRONLY); }

TEST(a_file_that_cannot_be_created_gives_its_errno) {
  ctf_dict_t* dict = dict_of("int");
  const char* path = path_in(new_directory(), "absent/out");
  assert_error(write_one(path, dict), ENOENT);
  assert_contains(list_diagnostics(dict),
                  scratch_format("error: ctf_arc_write(): cannot create %s", path));
}

TEST(a_pipe_is_refused) {
  ctf_dict_t* dict = dict_of("int");
  int ends[2];
  ck_assert_int_eq(pipe(ends), 0);
  assert_error(write_one_to(ends[1], dict), ESPIPE);
  assert_contains(list_diagnostics(dict),
                  "error: ctf_arc_write(): cannot extend file while writing");
  close(ends[0]);
  close(ends[1]);
}

TEST(a_full_disk_is_an_error) {
  int fd = open("/dev/full", O_WRONLY);
  ck_assert_int_ge(fd, 0);
  assert_error(write_one_to(fd, dict_of("int")), ENOSPC);
  close(fd);
}

/* Nothing is asserted under the limit, since assertions are logged to a file. */
static int write_without_room(const char* path, ctf_dict_t* dict) {
  struct rlimit usual;
  ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
  int result = write_one(path, dict);
  setrlimit(RLIMIT_FSIZE, &usual);
  return result;
}

TEST(a_failed_write_leaves_the_old_file_whole_and_nothing_else) {
  const char* directory = new_directory();
  const char* path = path_in(directory, "out");
  assert_error(write_without_room(path, dict_of("new")), EFBIG);
  assert_text(list_directory(directory), ". ..");
  assert_error(write_one(path, dict_of("old")), 0);
  byte_span before = scratch_read_file(path);
  assert_error(write_without_room(path, dict_of("new")), EFBIG);
  assert_same_bytes(scratch_read_file(path), before);
  assert_text(list_directory(directory), ". .. out");
}
