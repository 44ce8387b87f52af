// What is derived from a dict's records to answer queries quickly. Nothing is built until it
// is asked for, so that opening a dict costs one pass over its records and no more.
#pragma once

#include "model/member_index.h"
#include "support/flat_table.h"
#include "support/lazy.h"

namespace ctf {

class Dict;

class Indexes {
public:
  explicit Indexes(const Dict& dict) : dict_(dict) {}

  /// Root types by name.
  NameMap& names(Namespace space) const {
    return names_[static_cast<size_t>(space)].get([&](NameMap& map) { index_names(space, map); });
  }

  struct Enumerators {
    NameMap first_enum; ///< The first root enum with an enumerator of that name.
    NameMap repeated;   ///< Nonzero for names that occur more than once in root enums.
  };
  Enumerators& enumerators() const;

  /// This dict's highest-numbered pointer to each type, the parent's types included.
  IntegerMap<TypeId>& pointers() const;

  const MemberIndex& members(uint32_t index) const {
    if (MemberIndexes* all = members_.peek())
      if (const MemberIndex* built =
              std::atomic_ref(all->by_type[index]).load(std::memory_order_acquire)) [[likely]]
        return *built;
    return build_members(index);
  }

  /// Where the chain of this dict's typedefs and qualifiers that starts at `id` leaves them;
  /// nothing if it loops. For freakishly long chains, whose every link it remembers.
  std::optional<TypeId> end_of_aliases(TypeId id) const;

  /// A cell in which the alignment of a type is remembered; 0 until then.
  std::atomic_ref<uint64_t> alignment_cell(uint32_t index) const {
    return std::atomic_ref(alignments_.get([this](auto& cells) { cover(cells); })[index].value);
  }

private:
  struct AlignmentCell {
    alignas(std::atomic_ref<uint64_t>::required_alignment) uint64_t value;
  };
  struct MemberIndexes {
    std::vector<MemberIndex*> by_type;
    std::mutex building;
    ~MemberIndexes();
  };

  struct AliasEnds {
    IntegerMap<TypeId, std::optional<std::optional<TypeId>>> known;
    std::mutex mutex;
  };

  const MemberIndex& build_members(uint32_t index) const;
  void index_names(Namespace space, NameMap& map) const;
  size_t type_count() const;
  template <class Cells> void cover(Cells& cells) const { cells.resize(type_count()); }

  const Dict& dict_;
  std::array<Lazy<NameMap>, namespace_count> names_;
  Lazy<Enumerators> enumerators_;
  Lazy<IntegerMap<TypeId>> pointers_;
  Lazy<MemberIndexes> members_;
  Lazy<AliasEnds> alias_ends_;
  Lazy<std::vector<AlignmentCell>> alignments_;
};

} // namespace ctf
