// The bounds within which Linux 6.1 and later load BTF.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>

namespace ctf::btf::kernel {

inline constexpr uint32_t most_types = (1U << 20) - 1;
inline constexpr uint32_t most_items = UINT16_MAX;
inline constexpr uint32_t most_bytes = 1U << 24;
inline constexpr size_t longest_name = 512;
inline constexpr uint32_t widest_enum_bit_field = 32;

constexpr bool takes_integer(uint64_t size) { return std::has_single_bit(size) && size <= 16; }
constexpr bool takes_enum(uint64_t size) { return std::has_single_bit(size) && size <= 8; }
constexpr bool takes_float(uint64_t size) {
  return size == 12 || (size > 1 && takes_integer(size));
}

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
constexpr bool takes_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || is_digit(letter) ||
         letter == '_' || letter == '.';
}

inline bool takes_name(std::string_view name) {
  return !name.empty() && name.size() <= longest_name && !is_digit(name[0]) &&
         std::ranges::all_of(name, takes_letter);
}

inline std::string nearest_name(std::string_view name) {
  std::string nearest(name.empty() || is_digit(name[0]) ? "_" : "");
  for (const char letter : name.substr(0, longest_name - nearest.size()))
    nearest += takes_letter(letter) ? letter : '_';
  return nearest;
}

} // namespace ctf::btf::kernel
