#include "escape.h"

#include "printing.h"
#include "support/json_string.h"

#include <array>
#include <cstdint>
#include <langinfo.h>
#include <optional>

namespace tools {
namespace {

using ctf::Character;
using ctf::first_character;

bool is_printable_ascii(uint32_t code) { return code >= ' ' && code <= '~'; }

bool is_displayed(uint32_t code) {
  if (code < 0xa0)
    return is_printable_ascii(code);
  return !ctf::reorders_text(code) && is_utf8_locale();
}

/// Writes the longest start of text that a terminal simply displays, and returns the rest.
std::string_view put_displayed(FILE* stream, std::string_view text) {
  std::string_view rest = text;
  while (!rest.empty()) {
    const std::optional<Character> next = first_character(rest);
    if (!next || !is_displayed(next->code))
      break;
    rest.remove_prefix(next->length);
  }
  fwrite(text.data(), 1, text.size() - rest.size(), stream);
  return rest;
}

bool is_plain_in_c(uint32_t code) {
  return is_printable_ascii(code) && code != '"' && code != '\\';
}

} // namespace

bool is_utf8_locale() { return std::string_view(nl_langinfo(CODESET)) == "UTF-8"; }

void put_escaped(FILE* stream, std::string_view text) {
  while (!(text = put_displayed(stream, text)).empty()) {
    fprintf(stream, "\\x%02x", static_cast<unsigned char>(text.front()));
    text.remove_prefix(1);
  }
}

std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char byte : text) {
    const std::array<char, 2> pair{literal.back(), static_cast<char>(byte)};
    const std::string_view last_two(pair.data(), pair.size());
    if (is_plain_in_c(byte) && last_two != "*/" && last_two != "/*" && last_two != "??")
      literal += static_cast<char>(byte);
    else
      literal += formatted("\\%03o", byte);
  }
  return literal + '"';
}

std::string for_comment(std::string_view text) {
  return text.find_first_of("*?\\") == text.npos ? std::string(text) : c_string(text);
}

void put_json_string(std::string_view text) { fputs(ctf::json_string(text).c_str(), stdout); }

} // namespace tools
