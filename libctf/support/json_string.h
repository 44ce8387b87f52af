#pragma once

#include "support/utf8.h"

#include <string>

namespace ctf {

/// In ASCII, with its quotes. Each byte that is not valid UTF-8 becomes U+FFFD.
inline std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  const auto put_unit = [&](uint32_t unit) {
    quoted += "\\u";
    for (const unsigned shift : {12, 8, 4, 0})
      quoted += "0123456789abcdef"[unit >> shift & 15];
  };
  while (!text.empty()) {
    const auto [code, length] = first_character(text).value_or(Character{0xfffd, 1});
    text.remove_prefix(length);
    if (code == '"' || code == '\\')
      quoted += '\\';
    if (code >= ' ' && code <= '~') {
      quoted += static_cast<char>(code);
    } else if (code <= 0xffff) {
      put_unit(code);
    } else {
      put_unit(0xd800 + ((code - 0x10000) >> 10));
      put_unit(0xdc00 + code % 1024);
    }
  }
  return quoted += '"';
}

} // namespace ctf
