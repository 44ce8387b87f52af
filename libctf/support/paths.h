// The parts of a path. The tools use this too.
#pragma once

#include <string_view>

namespace ctf {

/// With its last slash, or empty.
inline std::string_view directory_of(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1);
}

inline std::string_view last_part(std::string_view path) {
  return path.substr(directory_of(path).size());
}

} // namespace ctf
