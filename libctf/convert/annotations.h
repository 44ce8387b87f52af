// The part of a merge that deals with functions, variables and data sections as their files list
// them. Tags need no such work: they are details, and go where their types go.
#pragma once

#include "dedup/type_graph.h"

namespace ctf {

/// Equal annotations become one. In the merged dict they follow the types.
class MergedAnnotations {
public:
  /// Their names are copied to `texts`.
  MergedAnnotations(const TypeGraph& graph, Arena& texts);

  /// What a type or annotation of an input becomes, given the merged IDs of the graph's nodes.
  TypeId id_of(uint32_t input, TypeIndex index, std::span<const TypeId> ids, size_t types) const {
    return id_for(target_at(input, index), ids, types);
  }
  /// An empty extension with room for all the details that the merge can have.
  Extension room() const;
  /// The extension has all the types.
  void append_to(Extension& out, std::span<const TypeId> ids) const;
  void warn_of_losses(MessageQueue& messages) const;

private:
  /// A node of the graph or, from its size on, one of the distinct annotations.
  using Target = uint32_t;
  struct Fact {
    Detail detail;
    Target target;
    std::string_view name;
  };
  struct Slot {
    uint32_t hash;
    Target target;
    bool used() const { return target != 0; }
  };

  Target target_at(uint32_t input, TypeIndex index) const {
    const Target own = targets_[input].empty() ? 0 : targets_[input][index];
    return own != 0 ? own : graph_.node_at(graph_.inputs()[input], index);
  }
  TypeId id_for(Target target, std::span<const TypeId> ids, size_t types) const {
    return target < graph_.size() ? ids[target]
                                  : wide_ids.id_at(TypeIndex(types + target - graph_.size()));
  }
  std::span<const Fact> facts_of(Target target) const;
  Fact fact_of(uint32_t input, const Detail& detail) const;
  uint32_t hash_of(uint32_t input, Type annotation) const;
  void add(uint32_t input, Type annotation, uint32_t hash);

  const TypeGraph& graph_;
  Arena& texts_;
  /// By input. Empty for one without annotations.
  std::vector<ByIndex<std::vector<Target>>> targets_;
  /// Those of the distinct annotations, one after another, and where each starts.
  Table<Fact> facts_;
  Table<size_t> starts_{0};
  FlatTable<Slot> table_;
  bool drops_unknown_ = false;
};

} // namespace ctf
