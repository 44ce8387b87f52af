#include "write/file_identity.h"

#ifdef __FreeBSD__
#include "support/mapping.h"

#include <sys/extattr.h>
#include <sys/sysctl.h>
#include <unistd.h>

namespace ctf {
namespace {

/// /dev/fd lists only the first three, and the highest possible number can be in the millions.
bool is_open_here(const struct stat& file, int ignored) {
  const int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_NFDS, 0};
  int unseen = 0;
  size_t size = sizeof unseen;
  if (sysctl(name, std::size(name), &unseen, &size, nullptr, 0) != 0)
    return false;
  for (int fd = 0, end = getdtablesize(); unseen > 0 && fd < end; ++fd)
    if (struct stat status{}; fstat(fd, &status) == 0) {
      if (fd != ignored && is_same_file(status, file))
        return true;
      --unseen;
    }
  return false;
}

bool has_attributes(const char* path) {
  return extattr_list_file(path, EXTATTR_NAMESPACE_USER, nullptr, 0) > 0 ||
         extattr_list_file(path, EXTATTR_NAMESPACE_SYSTEM, nullptr, 0) > 0;
}

} // namespace

bool is_reached_otherwise(const char* /*path*/, const struct stat& file, int ignored) {
  return file.st_nlink > 1 || is_open_here(file, ignored);
}

/// Any at all count as a difference, since a write in place loses none.
bool have_same_attributes(const char* path, const char* other_path) {
  return !has_attributes(path) && !has_attributes(other_path);
}

} // namespace ctf
#endif
