#include "printing.h"

#include "escape.h"

#include <array>
#include <new>

namespace tools {

std::string formatted_list(const char* format, va_list arguments) {
  // Nearly every text fits here, and so is formatted only once.
  std::array<char, 256> start;
  va_list copy;
  va_copy(copy, arguments);
  const int length = vsnprintf(start.data(), start.size(), format, copy);
  va_end(copy);
  if (length < 0)
    throw std::bad_alloc();
  const auto size = static_cast<size_t>(length);
  if (size < start.size())
    return {start.data(), size};
  std::string text(size, '\0');
  vsnprintf(text.data(), size + 1, format, arguments);
  return text;
}

std::string formatted(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::string text = formatted_list(format, arguments);
  va_end(arguments);
  return text;
}

void print(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_escaped(stdout, formatted_list(format, arguments));
  va_end(arguments);
}

void print_line(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_escaped(stdout, formatted_list(format, arguments));
  va_end(arguments);
  putchar('\n');
}

} // namespace tools
