#pragma once

#include "model/type.h"
#include "support/flat_table.h"
#include "support/mutex.h"

#include <atomic>

namespace ctf {

/// Lists of a dict's types of each name, hidden ones too. Few programs need them, so they catch up
/// with added types when used, not as those are added.
class Catalog {
public:
  /// Lists ascend, and end in 0.
  TypeId first_named(const HashedName& name) const { return by_name_.find(name); }
  TypeId next_named(TypeIndex index) const { return named_[index].next; }

  void catch_up(const Dict& dict);
  bool covers(TypeIndex index) const { return index.value < covered_; }

private:
  struct Link {
    TypeId next;
    TypeIndex last; ///< In the first of a list.
  };
  void append(TypeId& first, Type type);

  NameMapTo<TypeId> by_name_;
  ByIndex<Table<Link>> named_;
  std::atomic<size_t> covered_ = 0;
  Mutex catching_up_;
};

} // namespace ctf
