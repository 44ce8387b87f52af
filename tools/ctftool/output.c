#include "output.h"

#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/// The functions that return int here return 0 or an errno value.
static int write_all(int descriptor, const char* bytes, size_t size) {
  while (size > 0) {
    const ssize_t written = write(descriptor, bytes, size);
    if (written < 0 && errno != EINTR)
      return errno;
    if (written > 0) {
      bytes += written;
      size -= written;
    }
  }
  return 0;
}

static int closed(int descriptor, int code) {
  return close(descriptor) < 0 && code == 0 ? errno : code;
}

static int set_mode(int descriptor, const struct stat* original) {
  mode_t mode;
  if (original) {
    mode = original->st_mode & 07777;
    // A copy with another owner must not run with that owner's rights.
    if (fchown(descriptor, original->st_uid, original->st_gid) < 0)
      mode &= ~(mode_t)(S_ISUID | S_ISGID);
  } else {
    const mode_t mask = umask(0);
    umask(mask);
    mode = 0666 & ~mask;
  }
  return fchmod(descriptor, mode) < 0 ? errno : 0;
}

static int fill(int descriptor, const void* bytes, size_t size, const struct stat* original) {
  int code = write_all(descriptor, bytes, size);
  if (code == 0)
    code = set_mode(descriptor, original);
  if (code == 0 && fsync(descriptor) < 0 && errno != EINVAL)
    code = errno;
  return closed(descriptor, code);
}

static int directory_length(const char* path) {
  const char* slash = strrchr(path, '/');
  return slash ? (int)(slash + 1 - path) : 0;
}

/// The name that a chain of symbolic links ends in, which no file need have. The caller frees it.
static char* end_of_links(const char* path) {
  enum { MOST_THAT_LINUX_FOLLOWS = 40 };
  char* name = formatted("%s", path);
  char target[PATH_MAX];
  for (int links = 0; links < MOST_THAT_LINUX_FOLLOWS; ++links) {
    const int length = (int)readlink(name, target, sizeof target);
    if (length <= 0)
      break;
    char* next =
        formatted("%.*s%.*s", target[0] == '/' ? 0 : directory_length(name), name, length, target);
    free(name);
    name = next;
  }
  return name;
}

static int replace(const char* path, const void* bytes, size_t size, const struct stat* original) {
  char* temporary = formatted("%.*s.ctftool-XXXXXX", directory_length(path), path);
  // An interruption waits until the temporary file is gone.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  const int descriptor = mkstemp(temporary);
  int code = descriptor < 0 ? errno : fill(descriptor, bytes, size, original);
  if (code == 0 && rename(temporary, path) < 0)
    code = errno;
  if (code != 0 && descriptor >= 0)
    unlink(temporary);
  sigprocmask(SIG_SETMASK, &before, NULL);
  free(temporary);
  return code;
}

bool write_output(const char* path, const void* bytes, size_t size, const struct stat* original) {
  struct stat existing;
  int code;
  if (strcmp(path, "-") == 0) {
    path = "standard output";
    if (isatty(STDOUT_FILENO))
      return FAIL(path, "binary data is not written to a terminal");
    code = write_all(STDOUT_FILENO, bytes, size);
  } else if (stat(path, &existing) < 0) {
    char* target = errno == ENOENT ? end_of_links(path) : NULL;
    code = target ? replace(target, bytes, size, original) : errno;
    free(target);
  } else if (!S_ISREG(existing.st_mode)) {
    // Renaming would replace the device or pipe itself.
    const int descriptor = open(path, O_WRONLY | O_NOCTTY);
    code = descriptor < 0 ? errno : closed(descriptor, write_all(descriptor, bytes, size));
  } else {
    char* target = realpath(path, NULL);
    code = target ? replace(target, bytes, size, original ? original : &existing) : errno;
    free(target);
  }
  return code == 0 || FAIL(path, "%s", strerror(code));
}
