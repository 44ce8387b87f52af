#include "escape.h"

#include "print.h"

#include <array>
#include <cstdint>
#include <langinfo.h>
#include <optional>

namespace ctftool {
namespace {

struct Character {
  uint32_t code;
  size_t length;
};

/// The character that starts text, if it is valid UTF-8.
std::optional<Character> first_character(std::string_view text) {
  static constexpr std::array<uint32_t, 5> least_for_length{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80)
    return Character{lead, 1};
  const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc0 || lead >= 0xf8 || text.size() < length)
    return std::nullopt;
  uint32_t code = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80)
      return std::nullopt;
    code = code << 6 | (byte & 0x3f);
  }
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  if (code < least_for_length[length] || code > 0x10ffff || is_surrogate)
    return std::nullopt;
  return Character{code, length};
}

bool is_printable_ascii(uint32_t code) { return code >= ' ' && code <= '~'; }

bool is_displayed(uint32_t code) {
  if (code < 0xa0)
    return is_printable_ascii(code);
  const bool reorders_text = code == 0x61c || code == 0x200e || code == 0x200f ||
                             (code >= 0x2028 && code <= 0x202e) ||
                             (code >= 0x2066 && code <= 0x2069);
  // In other encodings, the later bytes of a character can be control codes.
  return !reorders_text && std::string_view(nl_langinfo(CODESET)) == "UTF-8";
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
