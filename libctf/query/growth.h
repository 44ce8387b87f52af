// GNU's linker grows a struct or union to hold each member as it sees that: a bit-field as its
// whole slice, a 32-bit pointer as its own, and a struct as it has grown. Such a size is no
// evidence.
#pragma once

#include "model/dict.h"

namespace ctf {

/// In bytes. They are equal unless the type may have been misjudged or grown.
struct SeenSize {
  /// The type truly has at least this many, before any padding at its end.
  uint64_t least;
  uint64_t by_linker;
};

/// `type` is resolved and no bit-field, and `size` is its size. Only a few levels are looked at.
SeenSize seen_size(const Dict& dict, Type type, uint64_t size);

} // namespace ctf
