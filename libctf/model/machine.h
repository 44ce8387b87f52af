#pragma once

#include <cstdint>

namespace ctf {

/// How the machine that a dict describes aligns its scalars.
struct Machine {
  /// It aligns no scalar of 8 bytes, or of 16, more strictly than this.
  uint8_t align_of_8_bytes = 8;
  uint8_t align_of_16_bytes = 16;

  bool operator==(const Machine&) const = default;
};

} // namespace ctf
