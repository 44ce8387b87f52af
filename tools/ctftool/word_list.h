// Lists of words in @files.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace tools {

/// The words, with each "@FILE" replaced by the lines of that file.
std::vector<std::string> with_lists_expanded(std::span<const std::string> words);

} // namespace tools
