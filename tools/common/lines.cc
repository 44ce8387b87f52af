#include "lines.h"

#include "handles.h"
#include "report.h"

#include <algorithm>
#include <cerrno>

namespace tools {
namespace {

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

} // namespace

std::vector<std::string> read_lines(FILE* file, const char* path) {
  char* whole = nullptr;
  size_t capacity = 0;
  const ssize_t size = getdelim(&whole, &capacity, '\0', file);
  const Malloced<char> owner(whole);
  if (size < 0 && !feof(file))
    fail_with_errno(path, errno);
  const std::string_view text(whole, std::max<ssize_t>(size, 0));
  if (text.ends_with('\0'))
    fail(path, "the list holds a NUL byte; save it as UTF-8 text with one entry a line");

  std::vector<std::string> lines;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    if (const std::string_view line = trimmed(text.substr(start, end - start)); !line.empty())
      lines.emplace_back(line);
    start = end + 1;
  }
  return lines;
}

} // namespace tools
