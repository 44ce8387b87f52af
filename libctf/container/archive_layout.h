// A CTF archive, all in little-endian 64-bit words:
//
//   magic, data model, member count, offset of the names, offset of the dicts
//   for each member, sorted by name: offset among the names, offset among the dicts
//   dicts: each a length that counts its own 8 bytes, the dict, and zeros to a multiple of 8
//   names: NUL-terminated
//
// GNU also reads a length that counts the dict alone.
#pragma once

#include "support/bytes.h"

#include <ctf.h>

namespace ctf::archive_layout {

inline constexpr size_t header_size = 40;
inline constexpr size_t entry_size = 16;
inline constexpr size_t length_size = 8;
inline constexpr char default_member[] = ".ctf";

inline bool has_magic(Bytes bytes) {
  return bytes.size() >= 8 && in_order(load<uint64_t>(bytes.data()), endian::little) == CTFA_MAGIC;
}

} // namespace ctf::archive_layout
