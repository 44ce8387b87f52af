// A seeded multiply-and-fold hash. It only ever places keys in tables: no output depends on it.
#pragma once

#include "support/bytes.h"
#include "support/settings.h"

#include <algorithm>
#include <string_view>

namespace ctf {

/// Both halves of the 128-bit product, folded together.
inline uint64_t fold_multiply(uint64_t left, uint64_t right) {
#ifdef __SIZEOF_INT128__
  const __uint128_t product = static_cast<__uint128_t>(left) * right;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
#else
  const uint64_t high = (left >> 32) * (right >> 32) + ((left >> 32) * (right & 0xffffffff) >> 32) +
                        ((left & 0xffffffff) * (right >> 32) >> 32);
  return left * right ^ high;
#endif
}

inline uint64_t hash_integer(uint64_t value, uint64_t seed = settings().hash_seed) {
  constexpr uint64_t odd = 0x9e3779b97f4a7c15U;
  return fold_multiply(fold_multiply(value ^ seed, odd), odd);
}

[[gnu::always_inline]] inline uint64_t hash_bytes(const void* data, size_t size,
                                                  uint64_t seed = settings().hash_seed) {
  const auto* at = static_cast<const unsigned char*>(data);
  // Both factors hide behind the seed, so that no input can zero a product.
  const uint64_t mask = std::rotl(seed, 29) ^ 0xc2b2ae3d27d4eb4fU;
  uint64_t state = seed + size * 0x165667b19e3779f9U;
  uint64_t first = 0;
  uint64_t last = 0;
  if (size > 16) {
    const unsigned char* tail = at + size - 16;
    for (; at < tail; at += 16)
      state = fold_multiply(load<uint64_t>(at) ^ mask, load<uint64_t>(at + 8) ^ state);
    first = load<uint64_t>(tail);
    last = load<uint64_t>(tail + 8);
  } else if (size >= 4) {
    const size_t step = size >> 3 << 2;
    first = uint64_t{load<uint32_t>(at)} << 32 | load<uint32_t>(at + step);
    last = uint64_t{load<uint32_t>(at + size - 4)} << 32 | load<uint32_t>(at + size - 4 - step);
  } else if (size > 0) {
    first = at[0] << 16 | at[size / 2] << 8 | at[size - 1];
  }
  return fold_multiply(fold_multiply(first ^ mask, last ^ state), 0x9e3779b97f4a7c15U);
}

/// A name with its hash, so that several tables can be asked for the price of one. The top bits
/// of the hash hold the length, which lets short names be compared a word at a time.
struct HashedName {
  static constexpr unsigned length_shift = 26;
  static constexpr size_t long_name = 63;

  HashedName(std::string_view name)
      : text(name), hash(static_cast<uint32_t>(hash_bytes(name.data(), name.size()) >> 38 |
                                               std::min(name.size(), long_name) << length_shift)) {}
  HashedName(const char* name) : HashedName(std::string_view(name)) {}

  /// The length bits of `other`'s hash must equal ours.
  bool equals(const char* other) const {
    const size_t size = text.size();
    const char* own = text.data();
    const auto differ = [&]<class Word>(Word, size_t at) {
      return load<Word>(own + at) ^ load<Word>(other + at);
    };
    if (size > 32)
      return std::strncmp(other, own, size) == 0 && other[size] == '\0';
    if (size > 16) {
      constexpr uint64_t word{};
      return (differ(word, 0) | differ(word, 8) | differ(word, size - 16) |
              differ(word, size - 8)) == 0;
    }
    if (size >= 4) {
      constexpr uint32_t word{};
      const size_t step = size >> 3 << 2;
      return (differ(word, 0) | differ(word, step) | differ(word, size - 4) |
              differ(word, size - 4 - step)) == 0;
    }
    return size == 0 ||
           (differ(char{}, 0) | differ(char{}, size / 2) | differ(char{}, size - 1)) == 0;
  }

  std::string_view text;
  uint32_t hash;
};

} // namespace ctf
