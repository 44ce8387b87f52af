// What is known of a type's alignment.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace ctf {

constexpr uint64_t lowest_bit(uint64_t value) { return value & (~value + 1); }

/// Powers of two, of which the true alignment is at least one and at most the other.
struct Alignment {
  /// No scalar is aligned more strictly, so no greater alignment is ever certain.
  static constexpr uint64_t greatest = 16;
  static constexpr uint64_t unbounded = uint64_t{1} << 63;

  uint64_t least = 1;
  uint64_t most = 1;
  /// That of the strictest known member, lowered until the offsets and size allow it.
  uint64_t plausible = 1;

  static constexpr Alignment exactly(uint64_t value) { return {value, value, value}; }
  constexpr bool is_certain() const { return least == most; }

  /// A number that fits a byte. A certain alignment is its own code.
  constexpr uint64_t code() const {
    if (is_certain())
      return least;
    return first_doubt + (step_of(least) * steps + step_of(most / 2)) * steps + step_of(plausible);
  }
  static constexpr bool is_certain(uint64_t code) { return code < first_doubt; }
  static constexpr Alignment of_code(uint64_t code) {
    if (is_certain(code))
      return exactly(std::max<uint64_t>(code, 1));
    code -= first_doubt;
    const uint64_t most = uint64_t{2} << code / steps % steps;
    return {uint64_t{1} << code / steps / steps, most > greatest ? unbounded : most,
            uint64_t{1} << code % steps};
  }

private:
  static constexpr uint64_t first_doubt = greatest + 1;
  static constexpr uint64_t steps = std::bit_width(greatest);
  static constexpr uint64_t step_of(uint64_t value) {
    return std::countr_zero(std::min(value, greatest));
  }
};

} // namespace ctf
