// Files mapped into memory.
#pragma once

#include "support/bytes.h"

#include <sys/stat.h>

namespace ctf {

/// The whole of a file, for reading. Null if it cannot be mapped.
std::shared_ptr<const void> map_file(int fd, const struct stat& file);

/// Turns each mapping of the file into a copy at the same address, so that the file can change
/// under open dicts. Returns 0 or an errno value.
[[nodiscard]] int detach_mappings(const struct stat& file);

inline bool is_same_file(const struct stat& one, const struct stat& other) {
  return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

} // namespace ctf
