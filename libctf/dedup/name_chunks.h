// Copying names into the keys of classes. Every name of every input passes through here.
#pragma once

#include "model/strings.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace ctf {

/// Nearly all names are shorter than this, and are copied with no branch on their length.
inline constexpr size_t name_chunk = 32;

/// Copies a chunk. Returns the size of the name that it starts with, NUL included, or 0 if the name
/// is longer.
[[gnu::always_inline]] inline size_t copy_chunk(std::byte* to, const char* text) {
  std::memcpy(to, text, name_chunk);
#ifdef __SSE2__
  const auto ends_in = [&](size_t half) {
    const __m128i bytes = _mm_cmpeq_epi8(load<__m128i>(text + 16 * half), _mm_setzero_si128());
    return static_cast<uint32_t>(_mm_movemask_epi8(bytes)) << 16 * half;
  };
  const uint32_t ends = ends_in(0) | ends_in(1);
  return ends != 0 ? std::countr_zero(ends) + 1 : 0;
#else
  const auto* end = static_cast<const char*>(std::memchr(text, '\0', name_chunk));
  return end ? end + 1 - text : 0;
#endif
}

/// The names of a dict that a whole chunk can be read at.
struct ChunkedNames {
  ChunkedNames() = default;
  explicit ChunkedNames(const StringSection& stored)
      : base(stored.view().data()),
        count(std::clamp<size_t>(stored.size(), name_chunk, INT32_MAX) - name_chunk) {}

  /// Reference 0 is the empty name, whatever the table holds.
  bool has(StringRef ref) const { return ref.value - 1 < count; }

  const char* base = nullptr;
  uint32_t count = 0;
};

} // namespace ctf
