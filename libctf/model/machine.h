#pragma once

#include <cstdint>

namespace ctf {

/// The formats of a long double that is wider than a double.
enum class LongDouble : uint8_t { unknown, x87, binary128, two_doubles };

/// How the machine that a dict describes lays out C's types. The defaults are x86-64's, and are
/// assumed where no ELF header names a machine.
struct Machine {
  /// It aligns no scalar of less than 16 bytes, and no other, more strictly than this.
  uint8_t align_of_8_bytes = 8;
  uint8_t align_of_16_bytes = 16;
  /// A vector may be placed more strictly than this, and still have no greater _Alignof.
  uint8_t align_of_vectors = 16;
  /// The alignment of a wide _BitInt, to which its size is rounded up; 0 if that is not known.
  uint8_t bit_int_unit = 8;
  /// The most that an unnamed bit-field, which CTF leaves out, can give its struct.
  uint8_t align_of_unnamed_bit_fields = 1;
  /// Otherwise a bit-field aligns only if it fills a whole integer, and may lie across any bound.
  bool aligns_bit_fields_by_type = true;
  /// Otherwise a scalar may have any alignment from 1 to the limits above.
  bool is_known = true;
  LongDouble long_double = LongDouble::x87;

  bool operator==(const Machine&) const = default;
};

inline constexpr Machine unknown_machine{.bit_int_unit = 0,
                                         .align_of_unnamed_bit_fields = 8,
                                         .is_known = false,
                                         .long_double = LongDouble::unknown};

} // namespace ctf
