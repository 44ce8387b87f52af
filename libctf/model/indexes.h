// What is derived from a dict's records to answer queries quickly. Nothing is built until it
// is asked for, so that opening a dict costs one pass over its records and no more.
#pragma once

#include "model/catalog.h"
#include "model/member_index.h"
#include "support/flat_table.h"
#include "support/lazy.h"

namespace ctf {

class Dict;

class Indexes {
public:
  explicit Indexes(const Dict& dict) : dict_(dict) {}

  /// Root types by name. In the Sun dialects, hidden types too.
  NameMap& names(Namespace space) const {
    return names_[static_cast<size_t>(space)].get([&](NameMap& map) { index_names(space, map); });
  }

  /// As names(space).find(name). The first question is answered by a scan, since many programs
  /// ask no second.
  TypeId find_name(Namespace space, const HashedName& name) const {
    const NameMap* map = names_[static_cast<size_t>(space)].peek();
    return map ? map->find(name) : find_name_unindexed(space, name);
  }

  struct Enumerators {
    NameMap first_enum; ///< The first root enum with an enumerator of that name.
    NameMap repeated;   ///< Nonzero for names that occur more than once in root enums.
  };
  Enumerators& enumerators() const;

  /// This dict's highest-numbered pointer to each type, the parent's types included.
  IntegerMap<TypeId>& pointers() const;

  const Catalog& catalog() const {
    Catalog& lists = catalog_.get([](Catalog&) {});
    lists.catch_up(dict_);
    return lists;
  }

  MemberIndex members(uint32_t index) const {
    if (MemberIndexes* all = members_.peek())
      if (const MemberIndex built = all->find(index)) [[likely]]
        return built;
    return build_members(index);
  }

  /// Where the chain of this dict's typedefs and qualifiers that starts at `id` leaves them;
  /// nothing if it loops. For freakishly long chains, whose every link it remembers.
  std::optional<TypeId> end_of_aliases(TypeId id) const;

  /// A cell in which the alignment of a type is remembered, with the dict's layout epoch above
  /// its low bits; 0 until then.
  static constexpr unsigned alignment_bits = 16;
  std::atomic_ref<uint64_t> alignment_cell(uint32_t index) const {
    return std::atomic_ref(
        alignments_.get([this](auto& cells) { cells.resize(type_count()); })[index].value);
  }

  // Whoever changes the records keeps the maps above in step, and calls these.

  /// Before a type is appended.
  void make_room();
  void note_last_member(uint32_t index) noexcept;
  void forget_members(uint32_t index) noexcept;
  /// Types have gone, or refer to others than they did.
  void forget_references() noexcept {
    alias_ends_.reset();
    catalog_.reset();
  }
  void forget_all() noexcept;
  /// Whether an alignment that is remembered may depend on that type.
  bool is_depended_on(uint32_t index) const noexcept;

private:
  struct AlignmentCell {
    alignas(std::atomic_ref<uint64_t>::required_alignment) uint64_t value;
  };
  /// In pages, so that one lookup does not pay for a table as long as the dict.
  struct MemberIndexes {
    using Page = std::array<std::atomic<MemberIndex>, 256>;
    std::vector<Page*> pages;
    Arena blocks;
    std::mutex building;

    MemberIndex find(uint32_t index) {
      const Page* page = std::atomic_ref(pages[index / 256]).load(std::memory_order_acquire);
      return page ? (*page)[index % 256].load(std::memory_order_acquire) : MemberIndex();
    }
    void set(uint32_t index, MemberIndex built);
  };
  struct AliasEnds {
    IntegerMap<TypeId, std::optional<std::optional<TypeId>>> known;
    std::mutex mutex;
  };

  MemberIndex build_members(uint32_t index) const;
  TypeId find_name_unindexed(Namespace space, const HashedName& name) const;
  void index_names(Namespace space, NameMap& map) const;
  size_t type_count() const;

  const Dict& dict_;
  std::array<Lazy<NameMap>, namespace_count> names_;
  mutable std::atomic<bool> has_scanned_ = false;
  Lazy<Enumerators> enumerators_;
  Lazy<IntegerMap<TypeId>> pointers_;
  Lazy<MemberIndexes> members_;
  Lazy<AliasEnds> alias_ends_;
  Lazy<Catalog> catalog_;
  Lazy<Table<AlignmentCell>> alignments_;
};

} // namespace ctf
