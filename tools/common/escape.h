// Printing text that came from a file, which may hold any bytes.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace tools {

/// In other encodings, the later bytes of a character can be control codes.
bool is_utf8_locale();

/// Writes text with \xNN for each byte that a terminal would not simply display.
void put_escaped(FILE* stream, std::string_view text);

/// A C string literal in ASCII, which may also stand within a comment.
std::string c_string(std::string_view text);

/// The text itself if it cannot end a comment, and otherwise its c_string.
std::string for_comment(std::string_view text);

/// Writes a JSON string in ASCII to standard output. Invalid UTF-8 becomes U+FFFD.
void put_json_string(std::string_view text);

} // namespace tools
