/* Each system call on a file fails in turn. */
#undef _FORTIFY_SOURCE /* It would define these functions inline. */

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "jobs.h"

static const char* directory;
static long mappings;
/* Transfers are cut short and interrupted as well, which must go unnoticed. */
static bool stuttering;

static bool refused(void) {
  if (!fault_is_due())
    return false;
  errno = EIO;
  return true;
}

static bool interrupted(size_t* size) {
  static bool last_time;
  if (!stuttering)
    return false;
  *size -= *size / 4;
  last_time = !last_time;
  if (last_time)
    errno = EINTR;
  return last_time;
}

int open(const char* path, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(arguments, mode_t) : 0;
  va_end(arguments);
  return refused() ? -1 : openat(AT_FDCWD, path, flags, mode);
}

/* Only a file that was written can fail to close. */
int close(int fd) {
  const bool was_written = (fcntl(fd, F_GETFL) & O_ACCMODE) == O_WRONLY;
  const int result = (int)syscall(SYS_close, fd);
  return was_written && refused() ? -1 : result;
}

int fstat(int fd, struct stat* status) {
  return refused() ? -1 : fstatat(fd, "", status, AT_EMPTY_PATH);
}

int rename(const char* from, const char* to) {
  return refused() ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

ssize_t pread(int fd, void* to, size_t size, off_t offset) {
  return interrupted(&size) || refused() ? -1 : preadv(fd, &(struct iovec){to, size}, 1, offset);
}

ssize_t write(int fd, const void* from, size_t size) {
  return interrupted(&size) || refused() ? -1 : writev(fd, &(struct iovec){(void*)from, size}, 1);
}

#ifndef SANITIZED /* A sanitizer's runtime maps memory before this code can run. */
void* mmap(void* address, size_t size, int protection, int flags, int fd, off_t offset) {
  void* (*real)(void*, size_t, int, int, int, off_t) = dlsym(RTLD_NEXT, "mmap64");
  void* mapping = refused() ? MAP_FAILED : real(address, size, protection, flags, fd, offset);
  mappings += mapping != MAP_FAILED;
  return mapping;
}

int munmap(void* address, size_t size) {
  mappings--;
  return (int)syscall(SYS_munmap, address, size);
}
#endif

static long held(void) {
  long count = mappings;
  for (int fd = 0; fd < 64; fd++)
    count += fcntl(fd, F_GETFD) != -1;
  DIR* listing = opendir(directory);
  if (listing == NULL)
    abort();
  while (readdir(listing) != NULL)
    count++;
  closedir(listing);
  return count;
}

static bool is_io_error(int code) { return code == EIO; }

static void remove_directory(void* path) {
  rmdir(path);
  *strrchr(path, '/') = '\0';
  setenv("TMPDIR", path, 1);
}

static void disturb(void (*job)(int), int row) {
  /* A directory of its own shows up any file that is left behind. */
  const char* outer = getenv("TMPDIR");
  directory = mkdtemp(scratch_format("%s/libctf-test-XXXXXX", outer != NULL ? outer : P_tmpdir));
  ck_assert_ptr_nonnull(directory);
  scratch_defer(remove_directory, (void*)directory);
  setenv("TMPDIR", directory, 1);
  prepare_jobs();
  stuttering = row % 3 == 2;
  fail_each_in_turn((fault_plan){job, row / 3, row % 3 == 1, is_io_error, held});
  stuttering = false;
}

TEST_EACH(reading, 3 * READ_JOB_COUNT) { disturb(read_job, row); }
TEST_EACH(linking, 3) { disturb(link_job, row); }
TEST_EACH(writing, 3 * WRITE_JOB_COUNT) { disturb(write_job, row); }
