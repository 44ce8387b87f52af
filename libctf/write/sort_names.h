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

/// Sorts by unsigned bytes. Equal names keep their order.
void sort_names(std::span<SortedName> names);

template <class Items, class NameOf>
Table<SortedName> sorted_names(const Items& items, NameOf name_of) {
  Table<SortedName> names;
  names.reserve(items.size());
  for (const auto& item : items) {
    const char* text = name_of(item);
    names.push_back({0, text, static_cast<uint32_t>(names.size()),
                     static_cast<uint32_t>(std::strlen(text)) & INT32_MAX, false});
  }
  sort_names(names);
  return names;
}

} // namespace ctf
