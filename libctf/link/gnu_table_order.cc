#include "link/gnu_table_order.h"

#include <algorithm>

namespace ctf {
namespace {

constexpr uint32_t capacities[] = {7,         13,        31,        61,         127,       251,
                                   509,       1021,      2039,      4093,       8191,      16381,
                                   32749,     65521,     131071,    262139,     524287,    1048573,
                                   2097143,   4194301,   8388593,   16777213,   33554393,  67108859,
                                   134217689, 268435399, 536870909, 1073741789, 2147483647};

} // namespace

uint32_t gnu_name_hash(const char* name) {
  uint32_t hash = 0;
  for (; *name; ++name)
    hash = hash * 67 + static_cast<unsigned char>(*name) - 113;
  return hash;
}

void GnuTableOrder::clear() {
  resize(capacities[0]);
  keys_ = used_ = 0;
  collisions_ = 0;
}

void GnuTableOrder::resize(uint32_t capacity) {
  slots_.assign(capacity, Slot{empty, 0});
  start_ = Modulus(capacity);
  step_ = Modulus(capacity - 2);
}

template <class Stops> GnuTableOrder::Slot& GnuTableOrder::probe(uint32_t hash, Stops stops) {
  uint32_t at = start_.of(hash);
  const uint32_t step = 1 + step_.of(hash);
  while (!stops(slots_[at].key)) {
    ++collisions_;
    at += step;
    at -= at >= start_.divisor ? start_.divisor : 0;
  }
  return slots_[at];
}

std::span<const GnuTableOrder::Slot> GnuTableOrder::live_slots() {
  if (live_.size() <= used_)
    live_.resize(used_ + 1);
  size_t count = 0;
  for (const Slot slot : slots_) {
    live_[count] = slot;
    count += slot.key >= first_key;
  }
  return {live_.data(), count};
}

void GnuTableOrder::grow() {
  const std::span<const Slot> live = live_slots();
  const uint64_t count = live.size();
  uint32_t capacity = slots_.size();
  if (count * 2 > capacity || (count * 8 < capacity && capacity > 32)) {
    const uint32_t* fitting = std::ranges::lower_bound(capacities, count * 2);
    if (fitting == std::end(capacities))
      throw std::bad_alloc();
    capacity = *fitting;
  }
  resize(capacity);
  used_ = count;
  for (const Slot slot : live)
    probe(slot.hash, [](uint32_t key) { return key == empty; }) = slot;
}

void GnuTableOrder::insert(uint32_t hash) {
  if (has_given_up()) [[unlikely]] {
    collisions_ = UINT64_MAX;
    ++keys_;
    return;
  }
  if (uint64_t{used_} * 4 >= uint64_t{start_.divisor} * 3)
    grow();
  Slot& slot = probe(hash, [](uint32_t key) { return key < first_key; });
  used_ += slot.key == empty;
  slot = {first_key + keys_++, hash};
}

void GnuTableOrder::remove(uint32_t key, uint32_t hash) {
  if (!has_given_up())
    probe(hash, [&](uint32_t held) { return held == first_key + key; }).key = marker;
}

} // namespace ctf
