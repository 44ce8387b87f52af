// Reading UTF-8 whatever the locale.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ctf {

struct Character {
  uint32_t code;
  size_t length;
};

/// The character that starts text, if it is valid UTF-8.
inline std::optional<Character> first_character(std::string_view text) {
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

/// Such a character can make what follows it read as something else.
constexpr bool reorders_text(uint32_t code) {
  return code == 0x61c || code == 0x200e || code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

} // namespace ctf
