#include "query/tags.h"

#include <array>

namespace ctf {
namespace {

bool is_printable(char letter) { return letter >= ' ' && letter <= '~'; }

/// Words, numbers, plain strings and commas, in balanced parentheses.
bool is_one_attribute(std::string_view text) {
  size_t depth = 0;
  bool is_quoted = false;
  for (const char letter : text) {
    is_quoted ^= letter == '"';
    if (!is_printable(letter) || letter == '\\')
      return false;
    if (is_quoted || letter == '"')
      continue;
    if (std::string_view(";{}[]/*#'?").find(letter) != text.npos || (letter == ')' && depth == 0))
      return false;
    depth += (letter == '(') - (letter == ')');
  }
  return depth == 0 && !is_quoted;
}

} // namespace

void append_string_literal(std::string_view text, Text& out) {
  out << '"';
  for (const char letter : text)
    // The pairs would start a trigraph, or start or end a comment that the caller puts this in.
    if (const std::array pair{out.view().back(), letter};
        is_printable(letter) && letter != '"' && letter != '\\' && pair != std::array{'?', '?'} &&
        pair != std::array{'*', '/'} && pair != std::array{'/', '*'}) {
      out << letter;
    } else {
      out << '\\';
      for (const unsigned shift : {6, 3, 0})
        out << static_cast<char>('0' + (static_cast<unsigned char>(letter) >> shift & 7));
    }
  out << '"';
}

void append_tag(const ShortText& keyword, std::string_view text, bool is_attribute, Text& out) {
  out << "__attribute__((";
  if (is_attribute && is_one_attribute(text)) {
    out << text;
  } else {
    out << keyword << '(';
    append_string_literal(text, out);
    out << ')';
  }
  out << "))";
}

} // namespace ctf
