#pragma once

#include "support/bytes.h"

namespace ctf {

struct Inflated {
  Buffer data;
  size_t consumed; ///< The length of the stream. Whatever follows it is left alone.
};

/// Inflates a zlib stream that must yield exactly `size` bytes.
Inflated inflate_exactly(Bytes stream, uint64_t size);

} // namespace ctf
