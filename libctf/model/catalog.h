#pragma once

#include "model/record.h"
#include "support/flat_table.h"

#include <atomic>
#include <mutex>

namespace ctf {

class Dict;

/// Lists of a dict's types, hidden ones too: those of each name, and those derived from each type.
/// Few programs need them, so they catch up with added types when used, not as those are added.
class Catalog {
public:
  /// Types are given as one more than their index; 0 ends a list. Lists ascend.
  uint32_t first_named(const HashedName& name) const { return by_name_.find(name); }
  uint32_t next_named(uint32_t ordinal) const { return named_[ordinal - 1].next; }

  /// Pointers to the type, qualifiers and arrays of it, and functions that return it.
  uint32_t first_derived(TypeId id) const { return by_target_.find(id); }
  uint32_t next_derived(uint32_t ordinal) const { return derived_[ordinal - 1].next; }

  void catch_up(const Dict& dict);

private:
  struct Link {
    uint32_t next;
    uint32_t last; ///< In the first of a list.
  };
  static void append(Table<Link>& links, uint32_t& first, uint32_t ordinal);

  NameMap by_name_;
  IntegerMap<TypeId> by_target_;
  Table<Link> named_;
  Table<Link> derived_;
  std::atomic<size_t> covered_ = 0;
  std::mutex catching_up_;
};

} // namespace ctf
