// Questions about paths. "-" is no special name here.
#pragma once

#include <string_view>
#include <sys/stat.h>

namespace tools {

/// With its last slash, or empty.
inline std::string_view directory_of(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1);
}

inline std::string_view base_name_of(std::string_view path) {
  return path.substr(directory_of(path).size());
}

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
