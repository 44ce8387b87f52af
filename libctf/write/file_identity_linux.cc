#include "write/file_identity.h"

#ifdef __linux__
#include "support/descriptor.h"
#include "support/mapping.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/xattr.h>

#include <cerrno>
#include <csignal>
#include <string_view>

namespace ctf {
namespace {

bool is_open_here(const struct stat& file, int ignored) {
  const auto close_listing = [](DIR* listing) { closedir(listing); };
  const std::unique_ptr<DIR, decltype(close_listing)> listing(opendir("/proc/self/fd"));
  if (!listing && errno == ENOMEM)
    throw std::bad_alloc();
  while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
    const auto fd = static_cast<int>(std::strtol(entry->d_name, nullptr, 10));
    if (struct stat status{}; entry->d_name[0] != '.' && fd != ignored && fstat(fd, &status) == 0 &&
                              is_same_file(status, file))
      return true;
  }
  return false;
}

/// Linux grants a read lease only on a file that nobody has open for writing.
bool is_open_for_writing(const char* path) {
  const Descriptor file(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  // A writer that comes during the lease raises a signal, and the usual SIGIO would be fatal.
  if (!file || fcntl(file.get(), F_SETSIG, SIGURG) != 0)
    return false;
  if (fcntl(file.get(), F_SETLEASE, F_RDLCK) != 0)
    return errno == EAGAIN;
  fcntl(file.get(), F_SETLEASE, F_UNLCK);
  return false;
}

/// What `get(to, size)` gives, or nothing if it fails.
template <class Get> std::string_view fetch(const Buffer& room, Get get) {
  char* text = reinterpret_cast<char*>(room.data());
  const ssize_t size = get(text, room.size());
  return {text, size > 0 ? static_cast<size_t>(size) : 0};
}

} // namespace

bool is_reached_otherwise(const char* path, const struct stat& file, int ignored) {
  return file.st_nlink > 1 || is_open_for_writing(path) || is_open_here(file, ignored);
}

bool have_same_attributes(const char* path, const char* other_path) {
  const ssize_t size = listxattr(path, nullptr, 0);
  if (size != listxattr(other_path, nullptr, 0))
    return false;
  if (size <= 0)
    return true;
  // Linux's limit on a value, and on the list of names.
  constexpr size_t most_bytes = 65536;
  const Buffer list(most_bytes);
  const Buffer one(most_bytes);
  const Buffer other(most_bytes);
  const std::string_view names =
      fetch(list, [&](char* to, size_t room) { return listxattr(path, to, room); });
  for (size_t at = 0; at < names.size(); at += std::strlen(&names[at]) + 1) {
    const auto value = [&](const char* file, const Buffer& buffer) {
      return fetch(buffer,
                   [&](char* to, size_t room) { return getxattr(file, &names[at], to, room); });
    };
    if (value(path, one) != value(other_path, other))
      return false;
  }
  return true;
}

} // namespace ctf
#endif
