#pragma once

#include "model/type.h"
#include "support/hash.h"

namespace ctf {

/// Finds by name the annotations, and the enumerators that are details.
class DetailIndex {
public:
  void build(const Dict& dict);

  /// The first of that role and name.
  std::optional<TypeIndex> find_annotation(Role role, const HashedName& name) const {
    const Entry* entry = find(static_cast<uint32_t>(role), name);
    return entry ? std::optional(entry->type) : std::nullopt;
  }
  /// Null if there is none.
  const Detail* find_enumerator(TypeIndex type, const HashedName& name) const {
    const Entry* entry = find(first_enum_scope + type.value, name);
    return entry ? entry->detail : nullptr;
  }

private:
  static constexpr uint32_t first_enum_scope = UINT8_MAX + 1;
  struct Entry {
    /// A scope, which is a role or an enum, above the hash of the name.
    uint64_t key;
    const Detail* detail;
    TypeIndex type;
  };

  const Entry* find(uint32_t scope, const HashedName& name) const;

  const Dict* dict_ = nullptr;
  Table<Entry> entries_;
};

} // namespace ctf
