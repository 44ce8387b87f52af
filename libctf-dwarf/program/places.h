// The candidates that have addresses: by place, then by name, then by source file.
#pragma once

#include "support/flat_table.h"
#include "unit/output.h"

namespace ctf::dwarf {

struct Offer {
  const Candidate* candidate = nullptr;
  /// The position of its unit.
  uint32_t unit = 0;
};

class PlaceIndex {
public:
  /// Those of one name at one place. The first at a place also stands for all that are there.
  struct Group {
    Offer first;
    uint32_t hash = 0;
    /// One more than the position of another in `later_`, or 0.
    uint32_t latest = 0;
    bool has_other_names = false;
    bool has_several() const { return latest != 0; }
    bool used() const { return first.candidate != nullptr; }
  };

  PlaceIndex(uint16_t machine, std::span<const UnitOutput> units);

  const Group* at(Place place, bool is_function) const;
  /// Among those at the place of `all`.
  const Group* named(const Group& all, std::string_view name) const;
  /// Of a group with several, the statics whose source file has that name.
  const Group* in_file(const Group& group, std::string_view file) const;

  template <class Visit> void for_each(const Group& group, Visit visit) const {
    visit(group.first);
    for (uint32_t next = group.latest; next != 0; next = later_[next - 1].earlier)
      visit(later_[next - 1].offer);
  }

private:
  struct Key {
    uint64_t space;
    uint64_t offset;
    std::string_view name{};
    std::string_view file{};

    bool operator==(const Key&) const = default;
    uint32_t hash() const;
  };
  /// How much of a key a table goes by.
  enum class Depth : uint8_t { place, name, file };
  struct Later {
    Offer offer;
    uint32_t earlier;
  };

  Key key_of(Place place, bool is_function) const {
    return {uint64_t{place.space} << 1 | is_function,
            place.offset & (is_function ? code_mask_ : UINT64_MAX)};
  }
  Key key_of(Offer offer, Depth depth) const;
  Group& claim(FlatTable<Group>& table, Offer offer, Depth depth);
  const Group* find(const FlatTable<Group>& table, const Key& key, Depth depth) const;
  void add(Offer offer);
  void join(Group& group, Offer offer);

  uint64_t code_mask_;
  FlatTable<Group> by_place_;
  /// These two have only what shares a place.
  FlatTable<Group> by_name_;
  FlatTable<Group> by_file_;
  std::vector<Later> later_;
};

} // namespace ctf::dwarf
