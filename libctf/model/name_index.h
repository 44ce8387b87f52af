#pragma once

#include "model/record.h"
#include "model/strings.h"

namespace ctf {

/// Maps a dict's names to its types.
///
/// Whoever finds a type goes on to read its record. So a slot also says where that lies, and the
/// record is fetched while the name is compared, rather than after two more cache misses.
class NameIndex {
public:
  /// Comes before any other call. `expected` names can then be claimed without allocating.
  void start(const Strings& strings, size_t expected = 0) {
    strings_ = &strings;
    table_.reserve(expected);
  }

  TypeId find(const HashedName& name) const {
    const Slot* found = table_.find(name.hash, [&](const Slot& slot) {
      constexpr uintptr_t cache_line = 64;
      const uintptr_t record = origin_ + static_cast<uintptr_t>(slot.record_hint);
      __builtin_prefetch(reinterpret_cast<void*>(record));
      __builtin_prefetch(reinterpret_cast<void*>(record + cache_line));
      return holds(slot, name);
    });
    return found ? found->type : TypeId();
  }

  /// The type that the name finds, which is 0 for a new name. `likely` is the record that it is
  /// expected to lead to.
  TypeId& claim(StringRef ref, Record likely) {
    const HashedName name = (*strings_)[ref];
    const auto address = reinterpret_cast<uintptr_t>(likely.data());
    if (table_.size() == 0)
      origin_ = address;
    Slot& claimed = table_.claim(name.hash, [&](const Slot& slot) { return holds(slot, name); });
    claimed.name = ref;
    claimed.record_hint = static_cast<int32_t>(address - origin_) | 1;
    return claimed.type;
  }

  /// For a name that has been claimed. Never allocates.
  TypeId& existing(StringRef ref) {
    const HashedName name = (*strings_)[ref];
    return table_.existing(name.hash, [&](const Slot& slot) { return holds(slot, name); }).type;
  }

private:
  struct Slot {
    uint32_t hash;
    StringRef name;
    TypeId type;
    /// Bytes from origin_, made odd. It is only ever prefetched, so it may be wrong.
    int32_t record_hint;

    bool used() const { return record_hint != 0; }
  };

  bool holds(const Slot& slot, const HashedName& name) const {
    // Equal hashes mean equal lengths, unless both are long. Tags vary too much in length for
    // the branches of HashedName::equals.
    const char* text = (*strings_)[slot.name];
    const size_t size = name.text.size();
    return size < HashedName::long_name ? std::memcmp(text, name.text.data(), size) == 0
                                        : text == name.text;
  }

  FlatTable<Slot> table_;
  const Strings* strings_ = nullptr;
  uintptr_t origin_ = 0;
};

} // namespace ctf
