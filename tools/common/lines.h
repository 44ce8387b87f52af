// Lists with one entry a line, as any editor saves them.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace tools {

/// The lines that are not blank, without the blanks around them. `path` is for messages.
std::vector<std::string> read_lines(FILE* file, const char* path);

} // namespace tools
