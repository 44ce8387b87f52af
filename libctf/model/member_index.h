#pragma once

#include "model/strings.h"
#include "support/flat_table.h"

#include <optional>

namespace ctf {

/// Finds the direct members of one struct or union, or the enumerators of one enum, by name.
class MemberIndex {
public:
  /// Up to this many names, a scan beats building and probing an index.
  static constexpr uint32_t worthwhile_above = 16;

  MemberIndex(Record record, const Strings& strings) {
    table_.reserve(record.vlen());
    for (uint32_t position = 0; position < record.vlen(); ++position)
      add(record, strings, position);
  }

  static StringRef name_at(Record record, uint32_t position) {
    return record.kind() == Kind::enumeration ? record.enumerator(position).cte_name
                                              : record.member(position).name;
  }

  void add(Record record, const Strings& strings, uint32_t position) {
    const HashedName name = strings[name_at(record, position)];
    if (name.text.empty())
      unnamed_.push_back(position);
    Slot& slot = table_.claim(name.hash, Same{record, strings, name});
    if (!slot.used())
      slot.ordinal = position + 1;
  }

  /// The position of the first item of that name.
  std::optional<uint32_t> find(Record record, const Strings& strings,
                               const HashedName& name) const {
    const Slot* slot = table_.find(name.hash, Same{record, strings, name});
    return slot ? std::optional(slot->ordinal - 1) : std::nullopt;
  }

  /// The positions of the unnamed members, ascending.
  const std::vector<uint32_t>& unnamed() const { return unnamed_; }

private:
  struct Slot {
    uint32_t hash;
    uint32_t ordinal;
    bool used() const { return ordinal != 0; }
  };
  struct Same {
    Record record;
    const Strings& strings;
    const HashedName& name;
    bool operator()(const Slot& slot) const {
      return name.equals(strings[name_at(record, slot.ordinal - 1)]);
    }
  };

  FlatTable<Slot> table_;
  std::vector<uint32_t> unnamed_;
};

} // namespace ctf
