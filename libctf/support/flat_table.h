// Open-addressed hash tables. Keys are never erased: a value of 0 stands for "absent".
#pragma once

#include "support/hash.h"

#include <algorithm>
#include <vector>

namespace ctf {

/// Linear probing over slots that have `hash` and `used()`. The caller compares keys.
template <class Slot> class FlatTable {
public:
  size_t size() const { return size_; }

  /// After this, claims do not allocate until the table holds `count` keys.
  void reserve(size_t count) {
    if (count * 2 > slots_.size()) [[unlikely]]
      rehash(std::bit_ceil(std::max<size_t>(count * 2, 8)));
  }

  /// A small table keeps its memory, for use after use.
  void clear() {
    if (slots_.size() > 256)
      *this = {};
    else if (std::exchange(size_, 0) != 0)
      std::ranges::fill(slots_, Slot{});
  }

  template <class Matches> const Slot* find(uint32_t hash, Matches matches) const {
    if (slots_.empty())
      return nullptr;
    const Slot& slot = slots_[probe(hash, matches)];
    return slot.used() ? &slot : nullptr;
  }

  /// The matching slot, or else an unused one that the caller must fill.
  template <class Matches> Slot& claim(uint32_t hash, Matches matches) {
    reserve(size_ + 1);
    Slot& slot = slots_[probe(hash, matches)];
    size_ += !slot.used();
    slot.hash = hash;
    return slot;
  }

  /// The slot of a key that is known to be there. Never allocates.
  template <class Matches> Slot& existing(uint32_t hash, Matches matches) {
    return slots_[probe(hash, matches)];
  }

  void prefetch(uint32_t hash) const { __builtin_prefetch(slots_.data() + (hash & mask_)); }

private:
  template <class Matches> size_t probe(uint32_t hash, Matches matches) const {
    size_t at = hash & mask_;
    while (slots_[at].used() && !(slots_[at].hash == hash && matches(slots_[at])))
      at = (at + 1) & mask_;
    return at;
  }

  [[gnu::noinline]] void rehash(size_t capacity) {
    const Table<Slot> old = std::exchange(slots_, Table<Slot>(capacity));
    mask_ = capacity - 1;
    for (const Slot& slot : old)
      if (slot.used())
        slots_[probe(slot.hash, [](const Slot&) { return false; })] = slot;
  }

  Table<Slot> slots_;
  size_t mask_ = 0;
  size_t size_ = 0;
};

/// Maps names, which it borrows and which must end in NUL, to small values.
template <class Value> class NameMapTo {
public:
  size_t size() const { return table_.size(); }
  void reserve(size_t count) { table_.reserve(count); }

  Value find(const HashedName& name) const {
    const Slot* slot = table_.find(name.hash, Same{name});
    return slot ? slot->value : Value{};
  }
  void prefetch(const HashedName& name) const { table_.prefetch(name.hash); }
  Value& operator[](const HashedName& name) {
    Slot& slot = table_.claim(name.hash, Same{name});
    if (!slot.used())
      slot.name = name.text.data();
    return slot.value;
  }
  Value& existing(const HashedName& name) { return table_.existing(name.hash, Same{name}).value; }

private:
  struct Slot {
    const char* name;
    uint32_t hash;
    Value value;
    bool used() const { return name != nullptr; }
  };
  struct Same {
    const HashedName& name;
    bool operator()(const Slot& slot) const { return name.equals(slot.name); }
  };

  FlatTable<Slot> table_;
};

using NameMap = NameMapTo<uint32_t>;

constexpr uint64_t key_bits(uint64_t key) { return key; }

/// Maps nonzero integers, or whatever has key_bits, to small values.
template <class Key, class Value = uint32_t> class IntegerMap {
public:
  size_t size() const { return table_.size(); }
  void reserve(size_t count) { table_.reserve(count); }

  Value find(Key key) const {
    const Slot* slot = table_.find(hash_of(key), Same{key});
    return slot ? slot->value : Value{};
  }
  Value& operator[](Key key) {
    Slot& slot = table_.claim(hash_of(key), Same{key});
    slot.key = key;
    return slot.value;
  }
  Value& existing(Key key) { return table_.existing(hash_of(key), Same{key}).value; }

private:
  struct Slot {
    Key key;
    uint32_t hash;
    Value value;
    bool used() const { return key != Key{}; }
  };
  struct Same {
    Key key;
    bool operator()(const Slot& slot) const { return slot.key == key; }
  };
  static uint32_t hash_of(Key key) { return static_cast<uint32_t>(hash_integer(key_bits(key))); }

  FlatTable<Slot> table_;
};

} // namespace ctf
