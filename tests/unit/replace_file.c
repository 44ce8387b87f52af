/* A file is replaced whole, or not at all. */
#include <ctf-ext.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "testing.h"

static int is_visible(const struct dirent* entry) {
  return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* Empties the directory, and returns the names that it had. */
static const char* take_files(const char* directory) {
  struct dirent** entries = NULL;
  const int count = scandir(directory, &entries, is_visible, alphasort);
  const char* names = "";
  for (int i = 0; i < count; i++) {
    names = scratch_format("%s%s%s", names, i > 0 ? " " : "", entries[i]->d_name);
    unlink(scratch_format("%s/%s", directory, entries[i]->d_name));
    free(entries[i]);
  }
  free(entries);
  return names;
}

static void remove_directory(void* directory) { rmdir(directory); }

static const char* new_directory(void) {
  char* name = scratch_format("%s-XXXXXX", scratch_file((byte_span){NULL, 0}));
  ck_assert_ptr_nonnull(mkdtemp(name));
  return scratch_defer(remove_directory, name);
}

static const char* text_in(const char* path) {
  const byte_span bytes = scratch_read_file(path);
  return scratch_format("%.*s", (int)bytes.size, bytes.data);
}

static mode_t mode_of(const char* path) {
  struct stat status;
  ck_assert_int_eq(lstat(path, &status), 0);
  return status.st_mode;
}

TEST(the_mode_is_creats_or_the_old_files_or_anothers) {
  const char* directory = new_directory();
  const char* path = scratch_format("%s/file", directory);
  const mode_t old_mask = umask(027);
  ck_assert_int_eq(ctf_ext_replace_file(path, "first", 5, -1), 0);
  umask(old_mask);
  ck_assert_uint_eq(mode_of(path), S_IFREG | 0640);

  chmod(path, 0604);
  ck_assert_int_eq(ctf_ext_replace_file(path, "2nd", 3, -1), 0);
  ck_assert_uint_eq(mode_of(path), S_IFREG | 0604);
  assert_text(text_in(path), "2nd");

  const int like = open(scratch_file((byte_span){NULL, 0}), O_RDONLY);
  fchmod(like, 0751);
  ck_assert_int_eq(ctf_ext_replace_file(path, NULL, 0, like), 0);
  close(like);
  ck_assert_uint_eq(mode_of(path), S_IFREG | 0751);
  assert_text(text_in(path), "");
  assert_text(take_files(directory), "file");
}

TEST(a_link_stays_and_its_target_is_written) {
  const char* directory = new_directory();
  const char* link = scratch_format("%s/link", directory);
  ck_assert_int_eq(symlink("target", link), 0);
  ck_assert_int_eq(ctf_ext_replace_file(link, "made", 4, -1), 0);
  ck_assert_int_eq(ctf_ext_replace_file(link, "new", 3, -1), 0);
  ck_assert(S_ISLNK(mode_of(link)));
  assert_text(text_in(scratch_format("%s/target", directory)), "new");
  assert_text(take_files(directory), "link target");
}

TEST(a_pipe_is_written_to) {
  const char* directory = new_directory();
  const char* path = scratch_format("%s/pipe", directory);
  ck_assert_int_eq(mkfifo(path, 0600), 0);
  const int reader = open(path, O_RDONLY | O_NONBLOCK);
  ck_assert_int_eq(ctf_ext_replace_file(path, "piped", 5, -1), 0);
  char text[8] = "";
  ck_assert_int_eq(read(reader, text, sizeof text), 5);
  close(reader);
  assert_text(text, "piped");
  ck_assert(S_ISFIFO(mode_of(path)));
  assert_text(take_files(directory), "pipe");
}

TEST(a_failure_leaves_the_old_file_and_no_other) {
  const char* directory = new_directory();
  const char* path = scratch_format("%s/file", directory);
  ck_assert_int_eq(ctf_ext_replace_file(path, "old", 3, -1), 0);

  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, limit.rlim_max});
  const int error = ctf_ext_replace_file(path, "too long", 8, -1);
  setrlimit(RLIMIT_FSIZE, &limit);
  ck_assert_int_eq(error, EFBIG);

  ck_assert_int_eq(ctf_ext_replace_file(path, "new", 3, -2), EBADF);
  ck_assert_int_eq(ctf_ext_replace_file(directory, "new", 3, -1), EISDIR);
  ck_assert_int_eq(ctf_ext_replace_file(scratch_format("%s/no/file", directory), "", 0, -1),
                   ENOENT);
  ck_assert_int_eq(ctf_ext_replace_file(NULL, "new", 3, -1), EINVAL);
  assert_text(text_in(path), "old");
  assert_text(take_files(directory), "file");
}
