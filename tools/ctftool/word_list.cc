#include "word_list.h"

#include "input_file.h"
#include "report.h"

#include <algorithm>
#include <cerrno>

namespace ctftool {
namespace {

std::string read_list(const char* path) {
  const Stream file(fdopen(dup(InputFile(path).contents()), "r"));
  if (!file || fseek(file.get(), 0, SEEK_SET) != 0)
    fail_with_errno(path, errno);
  char* start = nullptr;
  size_t capacity = 0;
  const ssize_t size = getdelim(&start, &capacity, '\0', file.get());
  const Malloced<char> owner(start);
  if (size < 0 && !feof(file.get()))
    fail_with_errno(path, errno);
  if (size <= 0)
    return {};
  if (start[size - 1] == '\0')
    fail(path, "the list holds a NUL byte; save it as UTF-8 text with one entry a line");
  return start;
}

std::string_view trimmed(std::string_view line) {
  constexpr std::string_view blanks = " \t";
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (line.starts_with(byte_order_mark))
    line.remove_prefix(byte_order_mark.size());
  const size_t first = line.find_first_not_of(blanks);
  if (first == line.npos)
    return {};
  return line.substr(first, line.find_last_not_of(blanks) + 1 - first);
}

void append_lines(std::vector<std::string>& words, std::string_view text) {
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    if (const std::string_view line = trimmed(text.substr(start, end - start)); !line.empty())
      words.emplace_back(line);
    start = end + 1;
  }
}

} // namespace

std::vector<std::string> with_lists_expanded(std::span<const std::string> words) {
  std::vector<std::string> expanded;
  for (const std::string& word : words)
    if (word.size() > 1 && word.front() == '@')
      append_lines(expanded, read_list(&word[1]));
    else
      expanded.push_back(word);
  return expanded;
}

} // namespace ctftool
