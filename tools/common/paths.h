// Questions about paths. "-" is no special name here.
#pragma once

#include "support/paths.h"

#include <sys/stat.h>

namespace tools {

using ctf::directory_of;
using ctf::last_part;

/// Whether both exist, and are one file.
inline bool is_same_file(const char* first, const char* second) {
  struct stat one {};
  struct stat other {};
  return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

inline bool is_regular_file(const char* path) {
  struct stat status {};
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

} // namespace tools
