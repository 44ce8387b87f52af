#include "word_list.h"

#include "input_file.h"
#include "lines.h"
#include "report.h"

#include <algorithm>
#include <cerrno>

namespace tools {
namespace {

std::vector<std::string> read_list(const char* path) {
  const Stream file(fdopen(dup(InputFile(path).contents()), "r"));
  if (!file || fseek(file.get(), 0, SEEK_SET) != 0)
    fail_with_errno(path, errno);
  return read_lines(file.get(), path);
}

} // namespace

std::vector<std::string> with_lists_expanded(std::span<const std::string> words) {
  std::vector<std::string> expanded;
  for (const std::string& word : words)
    if (word.size() > 1 && word.front() == '@')
      std::ranges::move(read_list(&word[1]), std::back_inserter(expanded));
    else
      expanded.push_back(word);
  return expanded;
}

} // namespace tools
