// What is derived from a dict's records to answer queries quickly. Nothing is built until it
// is asked for, so that opening a dict costs one pass over its records and no more.
//
// The maps of names, enumerators and pointers are too costly to rebuild after each rollback. So a
// change first builds any that it affects, and then logs what it does to them.
#pragma once

#include "model/catalog.h"
#include "model/derivations.h"
#include "model/detail_index.h"
#include "model/enum_lists.h"
#include "model/member_index.h"
#include "model/name_index.h"
#include "model/new_record.h"
#include "model/type.h"
#include "support/flat_table.h"
#include "support/lazy.h"

#include <map>

namespace ctf {

class Indexes {
public:
  explicit Indexes(const Dict& dict) : dict_(dict) {}

  /// The type that each name finds.
  const NameIndex& names(Namespace space) const { return built_names(space); }

  /// As names(space).find(name). The first question is answered by a scan, since many programs
  /// ask no second.
  TypeId find_name(Namespace space, const HashedName& name) const {
    const NameIndex* map = names_[static_cast<size_t>(space)].peek();
    return map ? map->find(name) : find_name_unindexed(space, name);
  }

  struct Enumerators {
    NameIndex first_enum; ///< The first findable enum with an enumerator of that name.
    NameIndex repeated;   ///< For names that such enums have more than once, one of them.
  };
  const Enumerators& enumerators() const { return built_enumerators(); }

  /// This dict's highest-numbered pointer to each type, the parent's types included.
  const IntegerMap<TypeId, TypeId>& pointers() const { return built_pointers(); }

  const Catalog& catalog() const {
    Catalog& lists = catalog_.get([](Catalog&) {});
    lists.catch_up(dict_);
    return lists;
  }

  const DetailIndex& details() const {
    return details_.get([this](DetailIndex& index) { index.build(dict_); });
  }

  /// The dict's parent, if it has one, must be no child.
  const Derivations& derivations() const;

  /// Null for the first few questions, which a scan answers sooner.
  const EnumLists* enum_lists() const;

  struct Labels {
    NameMap ordinals;    ///< One more than the position of the first label of each name.
    uint32_t readable{}; ///< Before the first whose name cannot be read.
  };
  const Labels& labels() const;

  /// What the searches of structs with very many unnamed members have learnt; see query/members.cc.
  struct InnerMembers {
    /// The layout epoch and the count of changes for which the rest holds.
    std::pair<uint64_t, uint64_t> state;
    uint64_t steps_searched = 0;
    uint64_t steps_allowed = 0;
    bool is_complete = false;
    NameMap ordinals;
    std::vector<Member> members;
  };
  template <class Use> auto with_inner_members(TypeIndex index, Use use) const {
    AllInnerMembers& all = inner_members_.get([](AllInnerMembers&) {});
    const std::lock_guard lock(all.mutex);
    return use(all.by_index[index.value]);
  }

  MemberIndex members(TypeIndex index) const {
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
  static constexpr unsigned alignment_bits = 24;
  std::atomic_ref<uint64_t> alignment_cell(TypeIndex index) const {
    return std::atomic_ref(
        alignments_.get([this](auto& cells) { cells.resize(type_count()); })[index].value);
  }

  /// Counts additions, imports and changes to how symbols are read.
  uint64_t changes() const { return changes_; }
  /// Has the next such change set the flag.
  void watch(std::shared_ptr<std::atomic<bool>> has_changed) const {
    watcher_ = std::move(has_changed);
  }

  // The dict calls these as it changes.

  void note_change() noexcept {
    ++changes_;
    if (watcher_) [[unlikely]]
      *watcher_ = true;
  }

  /// Before a type is appended, and before an enumerator is.
  void expect_type(TypeId id, Record record);
  void expect_enumerator(Type type, StringRef name);
  void note_last_item(TypeIndex index) noexcept;
  /// Before a type gets back an earlier record, and before the last type goes.
  void expect_reversal(TypeIndex index, const RecordHead& old) noexcept;
  void forget_type(TypeIndex index) noexcept;
  /// The array is given another element type or bound.
  void forget_array(TypeIndex index) noexcept;
  void forget_all() noexcept;
  /// Whether an alignment that is remembered may depend on that type.
  bool is_depended_on(TypeIndex index) const noexcept;

  struct Mark {
    size_t names;
    size_t pointers;
  };
  Mark mark() const { return {name_changes_.size(), pointer_changes_.size()}; }
  void restore(const Mark& mark) noexcept;

private:
  struct NameChange {
    NameIndex* map;
    StringRef name;
    TypeId old_value;
  };
  struct PointerChange {
    TypeId target;
    TypeId old_value;
  };
  struct AlignmentCell {
    alignas(std::atomic_ref<uint64_t>::required_alignment) uint64_t value;
  };
  /// In small pages, since few types have an index.
  struct MemberIndexes {
    static constexpr uint32_t page_size = 32;
    using Page = std::array<std::atomic<MemberIndex>, page_size>;
    std::vector<Page*> pages;
    Arena blocks;
    Mutex building;

    MemberIndex find(TypeIndex index) {
      const Page* page =
          std::atomic_ref(pages[index.value / page_size]).load(std::memory_order_acquire);
      return page ? (*page)[index.value % page_size].load(std::memory_order_acquire)
                  : MemberIndex();
    }
    void set(TypeIndex index, MemberIndex built);
  };
  struct AliasEnds {
    IntegerMap<TypeId, std::optional<std::optional<TypeId>>> known;
    /// The highest type that is known to be cited by an earlier link.
    TypeId cited_ahead;
    Mutex mutex;
  };
  struct AllInnerMembers {
    std::map<uint32_t, InnerMembers> by_index;
    Mutex mutex;
  };

  NameIndex& built_names(Namespace space) const {
    assert(space != Namespace::none);
    return names_[static_cast<size_t>(space)].get([&](NameIndex& map) { index_names(space, map); });
  }
  Enumerators& built_enumerators() const;
  IntegerMap<TypeId, TypeId>& built_pointers() const;
  void set_name(NameIndex& map, StringRef name, TypeId id, Record record);
  void forget_items(TypeIndex index) noexcept;
  MemberIndex build_members(TypeIndex index) const;
  TypeId find_name_unindexed(Namespace space, const HashedName& name) const;
  void index_names(Namespace space, NameIndex& map) const;
  size_t type_count() const;

  const Dict& dict_;
  std::array<Lazy<NameIndex>, namespace_count> names_;
  mutable std::atomic<bool> has_scanned_ = false;
  Lazy<Enumerators> enumerators_;
  Lazy<IntegerMap<TypeId, TypeId>> pointers_;
  Lazy<MemberIndexes> members_;
  Lazy<AliasEnds> alias_ends_;
  Lazy<Catalog> catalog_;
  Lazy<DetailIndex> details_;
  Lazy<Derivations> derivations_;
  Lazy<EnumLists> enum_lists_;
  mutable std::atomic<uint32_t> enum_scans_ = 0;
  Lazy<Labels> labels_;
  Lazy<AllInnerMembers> inner_members_;
  Lazy<ByIndex<Table<AlignmentCell>>> alignments_;
  std::vector<NameChange> name_changes_;
  std::vector<PointerChange> pointer_changes_;
  uint64_t changes_ = 0;
  mutable std::shared_ptr<std::atomic<bool>> watcher_;
};

} // namespace ctf
