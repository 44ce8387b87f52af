// A debug file is sought where gdb seeks it: by build ID under each debug directory, then by the
// name in .gnu_debuglink beside the file, in its .debug folder, and under each debug directory.
#pragma once

#include "support/bytes.h"

#include <string>
#include <vector>

namespace ctf {

std::vector<std::string> debug_directories();

std::string in_hexadecimal(Bytes bytes);
/// `id` is in hexadecimal.
std::vector<std::string> paths_by_build_id(const std::string& id);
/// `path` is that of the file which has the link.
std::vector<std::string> paths_by_link(const char* path, const char* name);

} // namespace ctf
