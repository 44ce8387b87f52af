#pragma once

#include "model/record.h"
#include "model/strings.h"
#include "support/arena.h"
#include "support/hash.h"

#include <optional>

namespace ctf {

/// Up to this many members or enumerators are scanned. Their names are fetched side by side, which
/// costs less than building an index, or even than reading one that is not in the cache.
inline constexpr uint32_t most_items_scanned = 24;

/// The position of the first member or enumerator of that name.
inline std::optional<uint32_t> scan_items(Record record, const Strings& strings,
                                          std::string_view name) {
  const std::string_view table = strings.stored().view();
  const size_t size = name.size();
  // References from 1 up to this leave room in the table for the name and its NUL.
  const size_t last_fitting = size != 0 && size < table.size() ? table.size() - size - 1 : 0;
  // Members often start alike, so the last letter and the NUL tell more than the first two.
  const char ending[2] = {size != 0 ? name.back() : '\0', '\0'};
  const size_t stride = record.item_size();
  size_t field = record.head_size();
  for (uint32_t at = 0, count = record.vlen(); at < count; ++at, field += stride) {
    const StringRef ref = record.name_in(field);
    if (size_t{ref.value} - 1 < last_fitting) [[likely]] {
      const char* text = table.data() + ref.value;
      if (load<uint16_t>(text + size - 1) == load<uint16_t>(ending) &&
          std::memcmp(text, name.data(), size) == 0)
        return at;
    } else if (const char* text = strings[ref];
               std::strncmp(text, name.data(), size) == 0 && text[size] == '\0') {
      return at;
    }
  }
  return std::nullopt;
}

/// Finds the direct members of one large struct or union, or the enumerators of one enum, by name.
///
/// A lookup is a chain of cache misses, so the chain is kept short. The index is one block: the
/// hash slots, the count of unnamed members, and their positions. This handle is one word: the
/// block's address, with the logarithm of the slot count in the bits that alignment leaves free.
class MemberIndex {
public:
  MemberIndex() = default;
  static MemberIndex build(Record record, const Strings& strings, Arena& arena);
  explicit operator bool() const { return word_ != 0; }

  /// The position of the first item of that name.
  std::optional<uint32_t> find(const Strings& strings, const HashedName& name) const {
    const Slot slot = probe(strings, name);
    return slot.used() ? std::optional(slot.position()) : std::nullopt;
  }

  /// Takes in the record's last item. False if that needs a larger index.
  bool try_append(Record record, const Strings& strings);

  /// Ascending.
  std::span<const uint32_t> unnamed() const { return {tail() + 1, *tail()}; }

private:
  static constexpr uintptr_t alignment = 32;

  struct Slot {
    StringRef name;
    uint32_t tagged; ///< The hash's top 8 bits above one more than the position; 0 if unused.

    bool used() const { return tagged != 0; }
    uint32_t position() const { return (tagged & CTF_MAX_VLEN) - 1; }
  };

  Slot* slots() const { return reinterpret_cast<Slot*>(word_ & ~(alignment - 1)); }
  uint32_t capacity() const { return 1U << (word_ & (alignment - 1)); }
  uint32_t* tail() const { return reinterpret_cast<uint32_t*>(slots() + capacity()); }

  Slot& probe(const Strings& strings, const HashedName& name) const {
    for (uint32_t at = name.hash;; ++at) {
      Slot& slot = slots()[at & (capacity() - 1)];
      if (!slot.used() || ((slot.tagged ^ name.hash) >> 24 == 0 && name.equals(strings[slot.name])))
        return slot;
    }
  }
  [[gnu::always_inline]] inline void add(StringRef name, const Strings& strings, uint32_t position);

  uintptr_t word_ = 0;
};

} // namespace ctf
