#pragma once

#include "format/header.h"
#include "format/record_format.h"

namespace ctf {

inline constexpr uint16_t sun_magic = 0xcff1;

/// One on-disk layout: a magic number and a version byte.
struct Dialect {
  uint16_t magic;
  uint8_t version;
  uint8_t known_flags;
  uint32_t parent_max;
  HeaderFormat header;
  RecordFormat records;

  constexpr bool is_sun() const { return magic == sun_magic; }
};

} // namespace ctf
