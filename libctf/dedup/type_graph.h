// The distinct types of many dicts. This is the one place that decides which types are equal;
// links, merges and uniquifying only choose where each goes.
//
// Two types are equal if their records are, and so is all that they cite, through any cycle. A
// forward equals a definition if the tag has no other, or if it stands where equal structs, unions
// or typedefs have that definition and no other:
//
//   a.c: struct s { int x; };  struct h { struct s *p; };
//   b.c: struct s { long y; };
//   c.c:                       struct h { struct s *p; };    a.c's h, which points to a.c's s
//
// Most classes (classes.h) are one distinct type. Those near a tag with several definitions may
// be several, their variants, which variants.h finds.
#pragma once

#include "dedup/classes.h"

#include <functional>

namespace ctf {

class Region;
class Variants;

/// A distinct type; 0 is no type. It has the number of its class, or for a variant a higher one.
/// No output may depend on the numbers, except that variants are numbered in a fixed order.
using NodeId = uint32_t;

class TypeGraph {
public:
  TypeGraph(std::vector<SourceDict> sources, const ClassRules& rules);

  const std::vector<Input>& inputs() const { return all_.inputs; }
  unsigned workers() const { return all_.workers; }
  const Classification& classification() const { return all_; }

  /// Some numbers below this are unused.
  NodeId size() const { return all_.classes.size(); }
  NodeId first_variant() const { return first_variant_; }
  bool exists(NodeId id) const { return all_.classes[id].count != 0; }
  /// Its weight is 0 if it was made up, and is no input's type.
  const TypeClass& operator[](NodeId id) const { return all_.classes[id]; }

  /// For a loop that is about to go through `rest`. A class and its key lie far apart, and far from
  /// those before them, so each is fetched some steps before it is needed.
  template <class Items, class IdOf> void fetch_ahead(Items rest, IdOf id_of) const {
    constexpr size_t step = 6;
    if (rest.size() > 2 * step) {
      __builtin_prefetch(&all_.classes[std::invoke(id_of, rest[2 * step])].key);
      __builtin_prefetch(all_.classes[std::invoke(id_of, rest[step])].key);
    }
  }

  NodeId node_at(const Input& input, TypeIndex index) const {
    return same_as_[input.classes[index]];
  }
  /// What the type, or a binding's class, has become by unite.
  NodeId current(NodeId id) const { return same_as_[id]; }

  /// What the type cites by its ID field number `at`, which lies at `field`.
  NodeId target(NodeId id, uint32_t at, size_t field) const {
    const size_t first = first_edges_[id];
    return same_as_[first != 0 ? edges_[first + at]
                               : Citation{(*this)[id].record().word(field)}.target()];
  }
  /// Calls `visit(target)` for each ID field, those of type 0 included.
  template <class Visit> void for_each_target(NodeId id, Visit visit) const {
    const IdFields fields = (*this)[id].record().id_fields();
    for (uint32_t at = 0; at < fields.size(); ++at)
      visit(target(id, at, fields[at]));
  }

  /// The types by their first occurrences, each after what it cites. Structs and unions wait for
  /// nothing, so there are no cycles.
  Table<NodeId> in_order() const;

  /// A variant that cites nothing until set_targets.
  NodeId add_variant(NodeId like);
  void set_targets(NodeId id, std::span<const NodeId> targets);
  /// Makes `id` another number for `into`, which takes over its occurrences.
  void unite(NodeId id, NodeId into);
  /// Unites the variants that are equal.
  void unite_equal_variants();

  /// For each variant, the first that is equal to it if only some edges count.
  /// `counted(variant, target)` gives what to compare in the target's place, or 0.
  Table<NodeId> first_equal_variants(const std::function<NodeId(NodeId, NodeId)>& counted) const;

  /// See Classification.
  std::shared_ptr<const void> release_names() { return all_.release_names(); }

private:
  void take_variants(const Variants& variants, const Region& region,
                     std::span<const ClassId> split);
  void take_targets(NodeId id, const Region& region, std::span<const NodeId> open_targets);
  void resolve_forwards(const Region& region);

  Classification all_;
  NodeId first_variant_;
  Table<NodeId> same_as_;
  /// Positions in edges_, or 0 where the citations in the class's key say all.
  Table<uint32_t> first_edges_;
  Table<NodeId> edges_{0};
};

} // namespace ctf
