#include "container/debug_paths.h"

#include "container/file_source.h"
#include "support/text.h"

namespace ctf {

std::vector<std::string> debug_directories() {
  const char* setting = secure_getenv("LIBCTF_DEBUG_DIRS");
  std::vector<std::string> directories;
  for (std::string_view rest = setting ? setting : "/usr/lib/debug"; !rest.empty();) {
    const std::string_view first = rest.substr(0, rest.find(':'));
    if (!first.empty())
      directories.emplace_back(first);
    rest.remove_prefix(std::min(first.size() + 1, rest.size()));
  }
  return directories;
}

std::string in_hexadecimal(Bytes bytes) {
  std::string digits;
  for (const std::byte byte : bytes)
    for (const int shift : {4, 0})
      digits += "0123456789abcdef"[std::to_integer<int>(byte) >> shift & 15];
  return digits;
}

std::vector<std::string> paths_by_build_id(const std::string& id) {
  std::vector<std::string> paths;
  if (id.size() > 2)
    for (const std::string& directory : debug_directories())
      paths.push_back(directory + "/.build-id/" + id.substr(0, 2) + '/' + id.substr(2) + ".debug");
  return paths;
}

std::vector<std::string> paths_by_link(const char* path, const char* name) {
  // The name comes from the file, so it may not lead elsewhere.
  if (std::strchr(name, '/'))
    return {};
  const MallocText real_path(realpath(path, nullptr));
  if (!real_path && errno == ENOMEM)
    throw std::bad_alloc();
  if (!real_path)
    return {};
  const std::string home(directory_of(real_path.get()));
  std::vector<std::string> paths{home + name, home + ".debug/" + name};
  for (const std::string& directory : debug_directories())
    paths.emplace_back(directory).append(home).append(name);
  std::erase(paths, real_path.get());
  return paths;
}

} // namespace ctf
