// The classes whose occurrences may differ, and so are compared one by one.
//
// Comparing every occurrence would cost several times what classifying did, and nearly all of them
// are far from any difference. So the region starts at the tags that have several definitions, ends
// at the first structs that cite those, and grows only where one of them turns out to have
// variants.
#pragma once

#include "dedup/classes.h"

namespace ctf {

class Region {
public:
  explicit Region(const Classification& all);

  bool is_empty() const { return occurrences_ == 0; }
  bool has(ClassId id) const { return extents_[id] != outside; }
  /// Whether the region also has all that cites the class.
  bool is_open(ClassId id) const { return extents_[id] >= end_of_way; }
  /// Whether it is a pointer, alias, array or the like whose paths to open structs, unions and
  /// enums are few enough to follow each.
  bool is_short_way(ClassId id) const {
    return extents_[id] > end_of_way && extents_[id] < long_way;
  }

  /// Opens these classes.
  void grow(std::span<const ClassId> classes);

private:
  /// For an open class, this rises with the types and fields on all its paths.
  enum Extent : uint8_t { outside, border, end_of_way, long_way = 128 };

  void take_in_citers(bool opens_all);

  const Classification& all_;
  Table<uint8_t> extents_;
  uint64_t occurrences_ = 0;
  uint64_t all_occurrences_ = 0;
  /// Growing in steps may cost as much as comparing everything, and no more.
  uint64_t spent_ = 0;
};

} // namespace ctf
