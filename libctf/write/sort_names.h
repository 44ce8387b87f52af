#pragma once

#include "support/bytes.h"

namespace ctf {

struct SortedName {
  uint64_t key;
  const char* text;
  uint32_t position; ///< Where the name stood before sorting.
  uint32_t length : 31;
  bool repeats : 1; ///< It equals the name before it.
};

/// Sorts by unsigned bytes, and fills in the lengths. Equal names keep their order.
void sort_names(Table<SortedName>& names, unsigned workers);

template <class Items, class NameOf>
Table<SortedName> sorted_names(const Items& items, NameOf name_of, unsigned workers = 1) {
  Table<SortedName> names;
  names.reserve(items.size());
  for (const auto& item : items)
    names.push_back({0, name_of(item), static_cast<uint32_t>(names.size()), 0, false});
  sort_names(names, workers);
  return names;
}

} // namespace ctf
