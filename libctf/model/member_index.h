#pragma once

#include "model/strings.h"
#include "support/hash.h"

#include <optional>

namespace ctf {

/// Finds the direct members of one struct or union, or the enumerators of one enum, by name.
/// Lookups are bound by cache misses, so it is one block: this head, the hash slots, and the
/// positions of the unnamed members.
class MemberIndex {
public:
  using Owner = std::unique_ptr<MemberIndex, FreeDeleter>;

  /// Up to this many names, a scan beats building and probing an index.
  static constexpr uint32_t worthwhile_above = 8;

  static Owner build(Record record, const Strings& strings);

  static StringRef name_at(Record record, uint32_t position) {
    return record.kind() == Kind::enumeration ? record.enumerator(position).cte_name
                                              : record.member(position).name;
  }

  /// The position of the first item of that name.
  std::optional<uint32_t> find(const Strings& strings, const HashedName& name) const {
    const Slot& slot = slots()[probe(strings, name)];
    return slot.used() ? std::optional(slot.position()) : std::nullopt;
  }

  /// Ascending.
  std::span<const uint32_t> unnamed() const { return {unnamed_positions(), unnamed_count_}; }

private:
  struct Slot {
    StringRef name;
    uint32_t tagged; ///< 8 bits of the hash above one more than the position; 0 if unused.

    bool used() const { return tagged != 0; }
    uint32_t position() const { return (tagged & CTF_MAX_VLEN) - 1; }
  };

  Slot* slots() const { return reinterpret_cast<Slot*>(const_cast<MemberIndex*>(this) + 1); }
  uint32_t* unnamed_positions() const { return reinterpret_cast<uint32_t*>(slots() + mask_ + 1); }

  uint32_t probe(const Strings& strings, const HashedName& name) const {
    for (uint32_t at = name.hash & mask_;; at = (at + 1) & mask_) {
      const Slot slot = slots()[at];
      if (!slot.used() || ((slot.tagged ^ name.hash) >> 24 == 0 && name.equals(strings[slot.name])))
        return at;
    }
  }
  void add(const Strings& strings, StringRef name, uint32_t position);

  uint32_t mask_;
  uint32_t unnamed_count_;
};

} // namespace ctf
