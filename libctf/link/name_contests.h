#pragma once

#include "dedup/classes.h"

namespace ctf {

/// Of the types that bear an ordinary name, only the most used is shared. An enum bears the names
/// of its enumerators.
class NameContests {
public:
  explicit NameContests(std::span<const Input> inputs) : inputs_(inputs) {}

  /// Enters `contender` for the names that `type` bears, if any.
  void enter_names_of(const TypeClass& type, ClassId contender, uint64_t score);
  /// A contender's scores for a name add up. Of equals, the one that occurs first wins.
  void enter(const char* name, ClassId contender, uint64_t score, Occurrence first);

  /// Those that lose any contest, perhaps several times each.
  std::vector<ClassId> losers() const;

private:
  struct Entry {
    uint32_t contest;
    ClassId contender;
    uint64_t score;
    Occurrence first;
  };

  std::span<const Input> inputs_;
  Table<Entry> entries_;
  uint32_t contests_ = 0;
  /// Both hold one more than a position in entries_.
  NameMap first_entries_;
  IntegerMap<uint64_t> later_entries_;
};

} // namespace ctf
