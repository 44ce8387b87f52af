// What BTF has no field for, and a reader would otherwise guess or take from the ELF file. As in
// formats/ctf/remark.h it is a string to which nothing refers, but the last, so that it moves no
// other.
#pragma once

#include "model/traits.h"
#include "support/bytes.h"

#include <string>

namespace ctf::btf {

struct Remark {
  std::optional<ArrayOrder> arrays{};
  /// Whether an enum without its flag is unsigned.
  std::optional<bool> gives_signs{};
  bool has_short_pointers = false;
  /// It has 12 bytes where 16 are stored.
  bool has_short_long_double = false;

  bool operator==(const Remark&) const = default;

  /// The strings are empty or end in NUL.
  static Remark in(Bytes strings);
  /// Empty if there is nothing to say.
  std::string text() const;
};

} // namespace ctf::btf
