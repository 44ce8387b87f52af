// Recognising a dict and checking its header.
#pragma once

#include "format/dialect.h"

#include <optional>

namespace ctf {

struct Preamble {
  uint16_t magic;
  uint8_t version;
  uint8_t flags;
  endian order;
};

/// Nothing unless the bytes start with a dict's magic number, in either byte order.
std::optional<Preamble> read_preamble(Bytes bytes);

inline bool is_sun_dict(Bytes bytes) {
  const std::optional<Preamble> preamble = read_preamble(bytes);
  return preamble && preamble->magic == sun_magic;
}

/// Whether the bytes start with the header of a child dict.
bool is_child_dict(Bytes bytes);

const Dialect& dialect_of(const Preamble& preamble);

/// Afterwards the offsets ascend and each index fits its section.
Header read_header(Bytes bytes, const Preamble& preamble, const Dialect& dialect);

} // namespace ctf
