#pragma once

#include "model/record.h"
#include "model/strings.h"
#include "support/arena.h"
#include "support/hash.h"

namespace ctf {

/// What a search gives for a name that no item has. gcc passes a std::optional through memory in a
/// way that makes the processor wait for every cache miss before it.
inline constexpr uint32_t no_position = UINT32_MAX;

/// Up to this many members or enumerators are scanned. Their names are fetched side by side, which
/// costs less than building an index, or even than reading one that is not in the cache.
inline constexpr uint32_t most_items_scanned = 32;

/// As scan_items, wherever the names lie.
uint32_t scan_any_items(Record record, const Strings& strings, std::string_view name);

/// The position of the first member or enumerator of that name. `stride` is the size of each, in a
/// record whose size is below the threshold for long members.
template <size_t stride>
[[gnu::always_inline]] inline uint32_t scan_items(Record record, const Strings& strings,
                                                  std::string_view name) {
  const std::string_view table = strings.stored().view();
  const size_t size = name.size();
  if (size == 0 || size >= table.size() || record.word(Record::size_field) >= CTF_LSTRUCT_THRESH)
      [[unlikely]]
    return scan_any_items(record, strings, name);
  // Members often start alike, so the last letter and the NUL tell more than the first two.
  const auto ending = in_order<uint16_t>(static_cast<unsigned char>(name.back()), endian::little);
  const char* endings = table.data() + size - 1;
  for (uint32_t at = 0, count = record.vlen(); at < count; ++at) {
    const StringRef ref = record.name_in(Record::short_head + at * stride);
    if (ref.value >= table.size() - size) [[unlikely]]
      return scan_any_items(record, strings, name);
    if (load<uint16_t>(endings + ref.value) == ending && ref &&
        std::memcmp(table.data() + ref.value, name.data(), size) == 0)
      return at;
  }
  return no_position;
}

/// Finds the direct members of one large struct or union, or the enumerators of one enum, by name.
///
/// A lookup is a chain of cache misses, so the chain is kept short. The index is one block: for an
/// enum the hash slots of values, then those of names, then the positions of unnamed members. This
/// handle is one word: the address of the names' slots, with the logarithm of their count in the
/// bits that alignment leaves free.
class MemberIndex {
public:
  MemberIndex() = default;
  static MemberIndex build(Record record, const Strings& strings, Arena& arena);
  explicit operator bool() const { return word_ != 0; }

  /// The position of the first item of that name.
  uint32_t find(Record record, const Strings& strings, const HashedName& name) const {
    return probe(record, strings, name).position();
  }

  /// The position of the first enumerator with that value.
  uint32_t find_value(Record record, int32_t value) const {
    return probe_value(record, value).position();
  }

  /// Takes in the record's last item. False if that needs a larger index.
  bool try_append(Record record, const Strings& strings);
  /// Drops the record's items after the first `count`, while it still has them.
  void truncate(Record record, const Strings& strings, uint32_t count);

  /// Ascending.
  std::span<const uint32_t> unnamed() const { return {tail().positions(), tail().count}; }

private:
  static constexpr uintptr_t alignment = 32;

  struct Slot {
    uint32_t tagged; ///< The hash's top 8 bits above one more than the position; 0 if unused.

    bool used() const { return tagged != 0; }
    /// no_position if unused.
    uint32_t position() const { return (tagged & CTF_MAX_VLEN) - 1; }
  };

  struct Unnamed {
    uint32_t count;
    uint32_t room;

    uint32_t* positions() { return reinterpret_cast<uint32_t*>(this + 1); }
  };

  Slot* slots() const { return reinterpret_cast<Slot*>(word_ & ~(alignment - 1)); }
  uint32_t capacity() const { return 1U << (word_ & (alignment - 1)); }
  Unnamed& tail() const { return *reinterpret_cast<Unnamed*>(slots() + capacity()); }

  Slot& probe(Record record, const Strings& strings, const HashedName& name) const {
    for (uint32_t at = name.hash;; ++at) {
      Slot& slot = slots()[at & (capacity() - 1)];
      if (!slot.used() || ((slot.tagged ^ name.hash) >> 24 == 0 &&
                           name.equals(strings[record.item_name(slot.position())])))
        return slot;
    }
  }
  Slot& probe_value(Record record, int32_t value) const;
  [[gnu::always_inline]] inline void add(Record record, const Strings& strings, uint32_t position);

  uintptr_t word_ = 0;
};

} // namespace ctf
