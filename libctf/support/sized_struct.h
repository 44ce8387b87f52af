// Structs of the C interface that start with their size, so that releases can add fields.
#pragma once

#include "support/bytes.h"
#include "support/result.h"

#include <algorithm>

namespace ctf {

/// Fields that the caller's release lacks are zero. Ones that this release lacks must be.
template <class Struct> Result<Struct> read_sized(const Struct* given) {
  Struct own{};
  if (!given)
    return own;
  const Bytes bytes = bytes_at(given, given->size);
  const size_t known = std::min(bytes.size(), sizeof own);
  if (known < sizeof given->size ||
      std::ranges::any_of(bytes.subspan(known), [](std::byte byte) { return byte != std::byte{}; }))
    return Error{EINVAL};
  std::memcpy(&own, given, known);
  return own;
}

} // namespace ctf
