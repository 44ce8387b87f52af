#include "escape.h"

#include "printing.h"
#include "support/utf8.h"

#include <array>
#include <cstdint>
#include <langinfo.h>
#include <optional>

namespace ctftool {
namespace {

using ctf::Character;
using ctf::first_character;

bool is_printable_ascii(uint32_t code) { return code >= ' ' && code <= '~'; }

bool is_displayed(uint32_t code) {
  if (code < 0xa0)
    return is_printable_ascii(code);
  return !ctf::reorders_text(code) && is_utf8_locale();
}

/// Writes the longest start of text whose characters pass the test, and returns the rest.
template <auto is_kept> std::string_view put_while(FILE* stream, std::string_view text) {
  std::string_view rest = text;
  while (!rest.empty()) {
    const std::optional<Character> next = first_character(rest);
    if (!next || !is_kept(next->code))
      break;
    rest.remove_prefix(next->length);
  }
  fwrite(text.data(), 1, text.size() - rest.size(), stream);
  return rest;
}

bool is_plain_in_json(uint32_t code) {
  return is_printable_ascii(code) && code != '"' && code != '\\';
}

} // namespace

bool is_utf8_locale() { return std::string_view(nl_langinfo(CODESET)) == "UTF-8"; }

void put_escaped(FILE* stream, std::string_view text) {
  while (!(text = put_while<is_displayed>(stream, text)).empty()) {
    fprintf(stream, "\\x%02x", static_cast<unsigned char>(text.front()));
    text.remove_prefix(1);
  }
}

std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char byte : text) {
    const std::array<char, 2> pair{literal.back(), static_cast<char>(byte)};
    const std::string_view last_two(pair.data(), pair.size());
    if (is_plain_in_json(byte) && last_two != "*/" && last_two != "/*" && last_two != "??")
      literal += static_cast<char>(byte);
    else
      literal += formatted("\\%03o", byte);
  }
  return literal + '"';
}

std::string for_comment(std::string_view text) {
  return text.find_first_of("*?\\") == text.npos ? std::string(text) : c_string(text);
}

void put_json_string(std::string_view text) {
  constexpr Character replacement{0xfffd, 1};
  putchar('"');
  while (!(text = put_while<is_plain_in_json>(stdout, text)).empty()) {
    const auto [code, length] = first_character(text).value_or(replacement);
    if (is_printable_ascii(code))
      printf("\\%c", static_cast<int>(code));
    else if (code <= 0xffff)
      printf("\\u%04x", code);
    else
      printf("\\u%04x\\u%04x", 0xd800 + ((code - 0x10000) >> 10), 0xdc00 + (code & 0x3ff));
    text.remove_prefix(length);
  }
  putchar('"');
}

} // namespace ctftool
