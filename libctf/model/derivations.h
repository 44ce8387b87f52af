// Finds the pointers, qualifiers, arrays and functions that are made from a type.
//
// Each has a path in a tree: its kind, the type that it is made from, and then its bound or its
// arguments. A dict can hold the same derived type many times, so the first stands for its twins,
// both in the paths of other types and in answers.
#pragma once

#include "model/type.h"
#include "support/flat_table.h"
#include "support/mutex.h"

#include <atomic>

namespace ctf {

class Derivations {
public:
  /// The end of a path.
  using Node = uint32_t;
  static Node start(Kind kind) { return static_cast<Node>(kind) + 1; }

  /// 0 if no path goes on so.
  Node step(Node from, uint32_t value) const { return edges_.find(edge(from, value)); }

  /// Appends where the steps by any of `types`, which ascend, lead.
  void step_by_any(Node from, std::span<const TypeId> types, std::vector<Node>& into) const;

  template <class Visit> void for_each_type_at(Node node, Visit visit) const {
    for (TypeId id = nodes_[node].first_type; id; id = entry(id).next)
      visit(id);
  }

  /// The type that stands for this one, which may be the parent's.
  TypeId first_twin(TypeId id) const;

  /// Few programs need this index, so it catches up when it is used. That of the dict's parent
  /// must have caught up.
  void catch_up(const Dict& dict, const Derivations* of_parent);

  /// The type, which is the dict's last, is about to go.
  void forget_type(TypeIndex index) noexcept;
  /// An added array has another element type or bound.
  void forget_array(TypeIndex index) noexcept;

private:
  struct Branch {
    TypeId first_type;
    uint32_t value;
    Node first_child;
    Node sibling;
    uint32_t children;
  };
  struct Entry {
    TypeId first_twin;
    Node node; ///< 0 if it has no path.
    /// Its neighbours among the node's types, if it is one of them.
    TypeId previous;
    TypeId next;
    bool is_answer;
    bool is_moved;
  };

  static uint64_t edge(Node from, uint32_t value) { return uint64_t{from} << 32 | value; }
  bool covers(TypeId id) const { return ids_.index_of(id).value < entries_.size(); }
  Entry& entry(TypeId id) { return entries_[ids_.index_of(id)]; }
  const Entry& entry(TypeId id) const { return entries_[ids_.index_of(id)]; }

  uint64_t parents_state(const Derivations* of_parent) const;
  void clear() noexcept;
  Node extend(Node from, uint32_t value);
  uint32_t cite(TypeId id, TypeId citer);
  Node make_path(Type type);
  void enter(Type type);
  void list(TypeId id) noexcept;
  void unlist(TypeId id) noexcept;

  IdSpace ids_ = wide_ids;
  IntegerMap<uint64_t, Node> edges_;
  Table<Branch> nodes_;
  ByIndex<Table<Entry>> entries_;
  /// Paths hold these as they are, since they were cited before their twins were known.
  IntegerMap<TypeId, bool> cited_early_;
  /// Arrays that wait for a new path. There is room for all that can.
  std::vector<TypeIndex> moved_;
  /// Once an array has changed, added arrays have no twins, so that no other path depends on them.
  bool arrays_change_ = false;

  const Derivations* parent_ = nullptr;
  std::atomic<bool> cites_beyond_parent_ = false;
  /// No other index has it. It is renewed when types go, since children's paths may hold them.
  uint32_t version_ = 0;

  static constexpr size_t stale = SIZE_MAX;
  std::atomic<size_t> covered_ = stale;
  std::atomic<uint64_t> parents_state_ = 0;
  Mutex catching_up_;
};

} // namespace ctf
