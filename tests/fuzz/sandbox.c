/* A thin library can name any path, so the link sends the library's calls of open() here. */
#include "sandbox.h"

#include "exercise.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char* directory;

/* No target has the library create a file, so there is no mode to pass on. */
int __wrap_open64(const char* path, int flags, ...) {
  const size_t length = directory != NULL ? strlen(directory) : 0;
  if (length > 0 && strncmp(path, directory, length) == 0 && path[length] == '/' &&
      strstr(path + length, "..") == NULL)
    return openat(AT_FDCWD, path, flags, 0);
  errno = EACCES;
  return -1;
}

int __wrap_open(const char* path, int flags, ...) { return __wrap_open64(path, flags); }

static int remove_entry(const char* path, const struct stat* status, int kind, struct FTW* place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

static void remove_directory(void) { nftw(directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS); }

static void make_directory(void) {
  const char* base = getenv("TMPDIR");
  char pattern[PATH_MAX];
  snprintf(pattern, sizeof pattern, "%s/libctf-fuzz-XXXXXX", base != NULL ? base : P_tmpdir);
  directory = mkdtemp(pattern) != NULL ? realpath(pattern, NULL) : NULL;
  if (directory == NULL) {
    perror(pattern);
    exit(EXIT_FAILURE);
  }
  atexit(remove_directory);
  setenv("LIBCTF_DEBUG_DIRS", directory, 1);
}

const char* sandbox_write(const char* name, span contents) {
  static char path[PATH_MAX];
  if (directory == NULL)
    make_directory();
  snprintf(path, sizeof path, "%s/%s", directory, name);
  for (char* slash = path + strlen(directory); (slash = strchr(slash + 1, '/')) != NULL;) {
    *slash = '\0';
    mkdir(path, 0700);
    *slash = '/';
  }
  /* Truncating to nothing first would make some file systems flush each version. */
  const int fd = openat(AT_FDCWD, path, O_WRONLY | O_CREAT, 0600);
  require(fd >= 0 && write(fd, contents.data, contents.size) == (ssize_t)contents.size &&
              ftruncate(fd, (off_t)contents.size) == 0 && close(fd) == 0,
          "the temporary file can be written");
  return path;
}

void sandbox_offer(const char* name, span contents) {
  const char* path = sandbox_write(name, contents);
  if (contents.size == 0)
    unlink(path);
}
