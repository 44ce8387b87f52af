// GNU's orderings. Wherever GNU walks one of its hash tables, the table's layout shows in the
// output, so writing the same bytes means working out where each key would have come to lie.
//
// The table is open-addressed with double hashing. Its capacity is the largest prime below a
// power of two, and it grows when three quarters full. A removed key leaves a marker.
//
// Its hashes are public, so keys can be made to collide. Past a bound on the probes that chance
// never reaches, the order is that of insertion instead, removed keys included.
#pragma once

#include "support/bytes.h"

namespace ctf {

uint32_t gnu_name_hash(const char* name);

/// Bob Jenkins's lookup2 mix of a dict number and a type ID.
constexpr uint32_t gnu_occurrence_hash(uint32_t dict_number, uint32_t type_id) {
  uint32_t a = 0x9e3779b9 + dict_number;
  uint32_t b = 0x9e3779b9 + type_id;
  uint32_t c = 0x42135234;
  const auto round = [&](unsigned first, unsigned second, unsigned third) {
    a = (a - b - c) ^ c >> first;
    b = (b - c - a) ^ a << second;
    c = (c - a - b) ^ b >> third;
  };
  round(13, 8, 13);
  round(12, 16, 5);
  round(3, 10, 15);
  return c;
}

/// Keys are numbered from 0 as they are inserted, and must be distinct.
class GnuTableOrder {
public:
  GnuTableOrder() { clear(); }
  /// Starts afresh, keeping the memory.
  void clear();

  void insert(uint32_t hash);
  void remove(uint32_t key, uint32_t hash);

  /// Calls `visit(key)` in table order.
  template <class Visit> void for_each(Visit visit) {
    for (uint32_t key = 0; has_given_up() && key < keys_; ++key)
      visit(key);
    for (const Slot slot : has_given_up() ? std::span<const Slot>() : live_slots())
      visit(slot.key - first_key);
  }

private:
  static constexpr uint32_t empty = 0;
  static constexpr uint32_t marker = 1;
  static constexpr uint32_t first_key = 2;

  struct Slot {
    uint32_t key;
    uint32_t hash;
  };
  /// Division is most of the cost, so remainders are taken by multiplying.
  struct Modulus {
    explicit Modulus(uint32_t divisor = 1) : divisor(divisor), inverse(UINT64_MAX / divisor + 1) {}
    uint32_t of(uint32_t value) const {
      const uint64_t fraction = inverse * value;
      return ((fraction >> 32) * divisor + ((fraction & UINT32_MAX) * divisor >> 32)) >> 32;
    }
    uint32_t divisor;
    uint64_t inverse;
  };

  bool has_given_up() const { return collisions_ > uint64_t{keys_} * 64 + (1U << 24); }
  template <class Stops> Slot& probe(uint32_t hash, Stops stops);
  std::span<const Slot> live_slots();
  void resize(uint32_t capacity);
  void grow();

  Table<Slot> slots_;
  Table<Slot> live_;
  Modulus start_;
  Modulus step_;
  uint64_t collisions_ = 0;
  uint32_t keys_ = 0;
  uint32_t used_ = 0; ///< Markers included.
};

/// The items in the table order of their names.
template <class Item, class NameOf>
std::vector<Item> in_gnu_table_order(std::vector<Item> items, NameOf name_of) {
  GnuTableOrder order;
  for (const Item& item : items)
    order.insert(gnu_name_hash(name_of(item)));
  std::vector<Item> ordered;
  ordered.reserve(items.size());
  order.for_each([&](uint32_t key) { ordered.push_back(std::move(items[key])); });
  return ordered;
}

} // namespace ctf
