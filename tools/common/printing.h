// Formatted text. What is printed is escaped whole, so it cannot hold a newline.
#pragma once

#include <cinttypes>
#include <cstdarg>
#include <string>

#define PRINTF_LIKE(position) [[gnu::format(printf, position, (position) + 1)]]

namespace tools {

PRINTF_LIKE(1) std::string formatted(const char* format, ...);
std::string formatted_list(const char* format, va_list arguments);

/// Both write to standard output.
PRINTF_LIKE(1) void print(const char* format, ...);
PRINTF_LIKE(1) void print_line(const char* format, ...);

/// The ending of a regular noun.
inline const char* plural(uint64_t count) { return count == 1 ? "" : "s"; }

} // namespace tools
