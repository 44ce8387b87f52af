// Integers, floats and bit-fields as Sun's readers expect them.
#pragma once

#include "convert/rewrite.h"

namespace ctf::sun {

/// What is written for a slice.
struct BitField {
  std::string_view base_name = "int";
  Kind kind = Kind::integer;
  uint32_t format = CTF_INT_SIGNED;
  uint64_t size = 4;
  uint32_t bits = 0;

  static BitField of(Type slice);
  auto operator<=>(const BitField&) const = default;
};

/// Spells the name as Sun's producers do, and marks that of a bit-field.
void put_number(Type number, Rewriter& out);

/// A slice becomes an integer of its base's size and sign, named like "int:3". Readers take the
/// first integer of a name, hidden or not, so under its base's name it could shadow that.
void put_slice(Type slice, Rewriter& out);

} // namespace ctf::sun
