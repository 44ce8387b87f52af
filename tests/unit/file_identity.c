/* Whoever reached a file before it was written sees the new contents, as after GNU's write. Even
   rows write with ctf_arc_write, and odd ones with ctf_ext_replace_file. */
#include <ctf-ext.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "building.h"

enum { NOBODY = 65534, NOT_ALLOWED = 250 };

static ctf_dict_t* dict;
static byte_span archive;
static const char* directory;
static const char* path;

static int write_to(const char* target, int row) {
  return row % 2 == 0 ? ctf_arc_write(target, &dict, 1, (const char*[]){".ctf"}, NEVER_COMPRESS)
                      : ctf_ext_replace_file(target, archive.data, archive.size, -1);
}

static void remove_path(void* name) { (void)remove(name); }

static const char* beside(const char* name) {
  return scratch_defer(remove_path, scratch_format("%s/%s", directory, name));
}

static void fill(const char* target, byte_span bytes) {
  const int fd = open(target, O_WRONLY | O_CREAT | O_TRUNC, 0644);
  ck_assert_int_eq(write(fd, bytes.data, bytes.size), (ssize_t)bytes.size);
  close(fd);
}

static byte_span old_bytes(size_t size) {
  return (byte_span){memset(scratch_alloc(size), 'o', size), size};
}

static void prepare(size_t old_size) {
  dict = new_dict();
  add_int(dict, "int", 32);
  char* name = scratch_format("%s-XXXXXX", scratch_file((byte_span){NULL, 0}));
  directory = scratch_defer(remove_path, mkdtemp(name));
  path = beside("out");
  assert_error(write_to(path, 0), 0);
  archive = scratch_read_file(path);
  fill(path, old_bytes(old_size));
}

static struct stat status_of(const char* target) {
  struct stat status;
  ck_assert_int_eq(stat(target, &status), 0);
  return status;
}

static byte_span contents_of(int fd) {
  return scratch_read_file(scratch_format("/proc/self/fd/%d", fd));
}

static bool is_skipped(bool lacks, const char* what) {
  if (lacks)
    printf("skipped: a case that needs %s\n", what);
  return lacks;
}

TEST_EACH(a_descriptor_sees_the_new_contents, 8) {
  prepare(row & 2 ? 0 : 4096);
  const int fd = open(path, row & 4 ? O_RDONLY : O_RDWR);
  assert_error(write_to(path, row), 0);
  assert_same_bytes(contents_of(fd), archive);
  close(fd);
}

TEST_EACH(a_descriptor_may_be_named_through_proc, 2) {
  prepare(3);
  const int fd = open(path, O_RDWR);
  assert_error(write_to(scratch_format("/proc/self/fd/%d", fd), row), 0);
  assert_same_bytes(contents_of(fd), archive);
  close(fd);
}

/* Returns the exit status of a process that has no descriptor of ours and calls `enter` first. */
static int write_in_child(bool (*enter)(void), int row) {
  const pid_t child = fork();
  if (child == 0) {
    for (int fd = 3; fd < FD_SETSIZE; fd++)
      close(fd);
    _exit(enter == NULL || enter() ? write_to(path, row) : NOT_ALLOWED);
  }
  int status = 0;
  ck_assert_int_eq(waitpid(child, &status, 0), child);
  ck_assert(WIFEXITED(status));
  return WEXITSTATUS(status);
}

TEST_EACH(of_other_processes_a_writer_sees_the_new_file_and_a_reader_the_old, 4) {
  prepare(3);
  const int fd = open(path, row & 2 ? O_RDONLY : O_RDWR);
  assert_error(write_in_child(NULL, row), 0);
  assert_same_bytes(contents_of(fd), row & 2 ? old_bytes(3) : archive);
  assert_same_bytes(scratch_read_file(path), archive);
  close(fd);
}

TEST_EACH(a_hard_link_sees_the_new_contents, 2) {
  prepare(4096);
  const char* second = beside("second");
  ck_assert_int_eq(link(path, second), 0);
  assert_error(write_to(path, row), 0);
  assert_same_bytes(scratch_read_file(second), archive);
}

TEST_EACH(extended_attributes_stay, 2) {
  prepare(3);
  if (is_skipped(setxattr(path, "user.note", "kept", 4, 0) != 0, "extended attributes"))
    return;
  assert_error(write_to(path, row), 0);
  char value[8] = "";
  ck_assert_int_eq(getxattr(path, "user.note", value, sizeof value), 4);
  assert_text(value, "kept");
  assert_same_bytes(scratch_read_file(path), archive);
}

static bool drop_root(void) { return geteuid() != 0 || setuid(NOBODY) == 0; }

TEST_EACH(any_directory_will_do_and_the_owner_stays, 6) {
  prepare(3);
  const struct stat before = status_of(path);
  chmod(path, 0666);
  chmod(directory, (mode_t[]){01777, 0777, 0555}[row / 2]);
  const int result = write_in_child(drop_root, row);
  chmod(directory, 0700);
  if (is_skipped(result == NOT_ALLOWED, "a second user"))
    return;
  assert_error(result, 0);
  assert_same_bytes(scratch_read_file(path), archive);
  ck_assert_uint_eq(status_of(path).st_uid, before.st_uid);
}

static bool has_own_mounts(void) {
  return (unshare(CLONE_NEWNS) == 0 || unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0) &&
         mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0;
}

static bool mount_file(void) {
  return has_own_mounts() && mount(path, path, NULL, MS_BIND, NULL) == 0;
}

static bool mount_file_in_read_only_directory(void) {
  return mount_file() && mount(directory, directory, NULL, MS_BIND | MS_REC, NULL) == 0 &&
         mount(NULL, directory, NULL, MS_REMOUNT | MS_BIND | MS_RDONLY, NULL) == 0;
}

TEST_EACH(a_mount_point_is_written, 4) {
  prepare(3);
  const int result = write_in_child(row & 2 ? mount_file : mount_file_in_read_only_directory, row);
  if (is_skipped(result == NOT_ALLOWED, "a mount namespace"))
    return;
  assert_error(result, 0);
  assert_same_bytes(scratch_read_file(path), archive);
}

static bool limit_file_size(void) {
  signal(SIGXFSZ, SIG_IGN);
  return setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100}) == 0;
}

TEST_EACH(a_failure_in_place_leaves_the_old_contents, 4) {
  const size_t size = row & 2 ? 50 : 4096;
  prepare(size);
  ck_assert_int_eq(link(path, beside("second")), 0);
  assert_error(write_in_child(limit_file_size, row), EFBIG);
  assert_same_bytes(scratch_read_file(path), old_bytes(size));
}

TEST_EACH(dicts_that_were_mapped_from_the_file_stay_whole, 2) {
  enum { ENOUGH_TO_BE_MAPPED = 30000 };
  prepare(0);
  raw_dict* raw = raw_new();
  for (int i = 1; i <= ENOUGH_TO_BE_MAPPED; i++)
    raw_int(raw, scratch_format("t%d", i), 4);
  fill(path, raw_finish(raw));
  ctf_dict_t* first = open_member(keep_archive(ctf_open(path, NULL, NULL)), NULL);
  ctf_close(ctf_open(path, NULL, NULL));
  ctf_dict_t* last = open_member(keep_archive(ctf_open(path, NULL, NULL)), NULL);
  const char* second = beside("second");
  ck_assert_int_eq(link(path, second), 0);
  assert_error(write_to(second, row), 0);
  assert_same_bytes(scratch_read_file(path), archive);
  assert_name(first, 1, "t1");
  assert_found(last, "t30000", ENOUGH_TO_BE_MAPPED);
}
