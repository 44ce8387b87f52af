// The dialects share one scheme of type records and differ in the few ways listed here.
#pragma once

#include <cstdint>

namespace ctf {

struct RecordFormat {
  /// IDs, the info word and the size field have 16 bits rather than 32.
  bool narrow;
  /// A member gives its type before its offset.
  bool member_type_first;
  /// A function's argument list is padded to an even count.
  bool pads_arguments;
  bool has_slices;

  constexpr unsigned kind_shift() const { return narrow ? 11 : 26; }
  constexpr uint32_t root_bit() const { return narrow ? 1U << 10 : 1U << 25; }
  constexpr uint32_t max_vlen() const { return narrow ? 0x3ff : 0xffffff; }
  /// In the size field: the size follows in two more words.
  constexpr uint32_t long_size_mark() const { return narrow ? 0xffff : 0xffffffff; }
  /// Structs of this many bytes and more have 64-bit member offsets.
  constexpr uint64_t long_member_size() const { return narrow ? 8192 : 1U << 29; }
};

/// The highest ID of a parent. A child's IDs start two above it.
inline constexpr uint32_t narrow_parent_max = 0x7fff;
inline constexpr uint32_t wide_parent_max = 0x7fffffff;

} // namespace ctf
