#pragma once

#include "model/type.h"
#include "support/flat_table.h"
#include "support/mutex.h"

#include <atomic>

namespace ctf {

/// Lists of a dict's types, hidden ones too: those of each name, and those derived from each type.
/// Few programs need them, so they catch up with added types when used, not as those are added.
class Catalog {
public:
  /// Lists ascend, and end in 0.
  TypeId first_named(const HashedName& name) const { return by_name_.find(name); }
  TypeId next_named(TypeIndex index) const { return named_[index].next; }

  /// Pointers to the type, qualifiers and arrays of it, and functions that return it.
  TypeId first_derived(TypeId id) const { return by_target_.find(id); }
  TypeId next_derived(TypeIndex index) const { return derived_[index].next; }

  void catch_up(const Dict& dict);

private:
  struct Link {
    TypeId next;
    TypeIndex last; ///< In the first of a list.
  };
  using Links = ByIndex<Table<Link>>;
  static void append(Links& links, TypeId& first, Type type);

  NameMapTo<TypeId> by_name_;
  IntegerMap<TypeId, TypeId> by_target_;
  Links named_;
  Links derived_;
  std::atomic<size_t> covered_ = 0;
  Mutex catching_up_;
};

} // namespace ctf
