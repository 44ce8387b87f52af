#pragma once

#include "support/bytes.h"

namespace ctf {

/// A list of items for each number below a count, all in one block.
template <class Item> class Lists {
public:
  Lists() = default;
  /// `each(put)` calls `put(number, item)` for every item. It is called twice.
  template <class Each> Lists(size_t count, Each each) : starts_(count + 2) {
    each([&](uint32_t number, const Item&) { ++starts_[size_t{number} + 2]; });
    for (size_t at = 2; at < starts_.size(); ++at)
      starts_[at] += starts_[at - 1];
    items_.resize(starts_.back());
    each([&](uint32_t number, const Item& item) { items_[starts_[size_t{number} + 1]++] = item; });
  }

  std::span<const Item> operator[](uint32_t number) const {
    return {items_.data() + starts_[number], items_.data() + starts_[size_t{number} + 1]};
  }
  std::span<Item> operator[](uint32_t number) {
    return {items_.data() + starts_[number], items_.data() + starts_[size_t{number} + 1]};
  }

private:
  Table<size_t> starts_;
  Table<Item> items_;
};

} // namespace ctf
