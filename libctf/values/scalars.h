// Numbers as another machine stores them.
#pragma once

#include "values/places.h"

namespace ctf::values {

/// An object's bytes. Every place that is read must lie within them.
struct Memory {
  Bytes bytes;
  endian order;

  uint8_t byte_at(uint64_t offset) const { return static_cast<uint8_t>(bytes[offset]); }
};

/// `flags` are CTF_EXT_VALUE_ values. Fails with EINVAL if they ask for both orders.
endian order_for(const Dict& dict, size_t flags);

/// An integer of any width.
struct Integer {
  /// Least first, and extended by the sign to at least 128 bits.
  std::vector<uint32_t> limbs;
  bool is_signed = false;
  uint64_t bits = 0;

  bool is_negative() const { return is_signed && limbs.back() >> 31; }
  uint64_t half(size_t number) const {
    return uint64_t{limbs[2 * number + 1]} << 32 | limbs[2 * number];
  }
  /// Whether half(0), taken with the sign, is all of it.
  bool fits_64_bits() const;
  /// Without a sign, and in base 10 or 16.
  std::string magnitude(unsigned base) const;
};

/// The place holds an integer, enum or pointer. Nothing if it is of no width that one can have.
std::optional<Integer> read_integer(const Memory& memory, const Place& place);

struct Real {
  /// The narrowest of the host's types that holds every value of the target's.
  enum class Precision : uint8_t { single, double_, extended };

  long double value;
  long double imaginary;
  Precision precision;
  bool is_complex;
};

/// The place holds a float. Nothing if its format is not known.
std::optional<Real> read_real(const Memory& memory, const Place& place);

/// Throws a Failure for anything else.
ctf_ext_scalar_t read_scalar(const Memory& memory, const Place& place);

} // namespace ctf::values
