#pragma once

#include "model/type.h"
#include "support/flat_table.h"

namespace ctf {

/// For each name, the enums that may have an enumerator so called, hidden ones too. A rollback
/// takes none out, so whoever finds an enum here must look at it.
class EnumLists {
public:
  /// Ascending.
  std::span<const TypeIndex> find(const HashedName& name) const {
    const uint32_t ordinal = ordinals_.find(name);
    return ordinal != 0 ? lists_[ordinal - 1] : std::span<const TypeIndex>();
  }

  /// The name must live as long as the dict.
  void add(Type type, const char* name) {
    uint32_t& ordinal = ordinals_[name];
    if (ordinal == 0) {
      lists_.emplace_back();
      ordinal = lists_.size();
    }
    std::vector<TypeIndex>& list = lists_[ordinal - 1];
    const auto place = std::ranges::lower_bound(list, type.index);
    if (place == list.end() || *place != type.index)
      list.insert(place, type.index);
  }

private:
  NameMap ordinals_;
  std::vector<std::vector<TypeIndex>> lists_;
};

} // namespace ctf
