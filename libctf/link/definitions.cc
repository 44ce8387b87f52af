#include "link/definitions.h"

namespace ctf {
namespace {

/// Whether the layout of such a type, if it is not an alias, depends on those that it cites.
bool holds_by_value(Kind kind) {
  return kind != Kind::pointer && kind != Kind::function && !is_alias(kind);
}

/// Sorts the variants into definitions, each known by its first variant.
class Grouping {
public:
  explicit Grouping(const TypeGraph& graph)
      : graph_(graph), first_(graph.first_variant()), alias_ends_(graph.size() - first_) {
    groups_ = graph.first_equal_variants([this](NodeId citer, NodeId target) -> NodeId {
      const NodeId end = end_of_aliases(target);
      if (end == 0 || graph_[end].tag() == 0)
        return target;
      return holds_by_value(graph_[citer].kind()) ? end : 0;
    });
    find_only_definitions();
    part_typedefs_of_rivals();
    sizes_.resize(groups_.size());
    for (const NodeId group : groups_)
      ++sizes_[group - first_];
  }

  NodeId group_of(NodeId id) const { return id < first_ ? id : groups_[id - first_]; }
  bool is_alone(NodeId id) const { return id < first_ || sizes_[group_of(id) - first_] == 1; }
  /// 0 if the tag has several, or none.
  NodeId only_definition(ClassId tag) const {
    const NodeId group = definitions_.find(tag);
    return group == several ? 0 : group;
  }

private:
  static constexpr NodeId several = UINT32_MAX;

  /// An alias without variants is the same for all that cite it, so it counts as an end.
  NodeId end_of_aliases(NodeId id) {
    chain_.clear();
    for (; id >= first_ && is_alias(graph_[id].kind());
         id = graph_.target(id, 0, IdFields::head_field)) {
      if (const NodeId known = alias_ends_[id - first_]) {
        id = known;
        break;
      }
      chain_.push_back(id);
    }
    for (const NodeId alias : chain_)
      alias_ends_[alias - first_] = id;
    return id;
  }

  void find_only_definitions() {
    for (NodeId id = 1; id < graph_.size(); ++id)
      if (const ClassId tag = graph_[id].key->tag; tag != 0 && graph_.exists(id)) {
        NodeId& known = definitions_[tag];
        known = known == 0 || known == group_of(id) ? group_of(id) : several;
      }
  }

  /// A pointer's target is no part of a definition, but a typedef's is.
  void part_typedefs_of_rivals() {
    IntegerMap<uint64_t> firsts;
    for (NodeId id = first_; id < graph_.size(); ++id) {
      const NodeId end = graph_[id].kind() == Kind::typedef_ ? end_of_aliases(id) : 0;
      if (!graph_.exists(id) || end == 0 || graph_[end].tag() == 0)
        continue;
      const NodeId only = only_definition(graph_[end].tag());
      NodeId& first = firsts[uint64_t{group_of(id)} << 32 | (only != 0 ? only : group_of(end))];
      groups_[id - first_] = first = first != 0 ? first : id;
    }
  }

  const TypeGraph& graph_;
  NodeId first_;
  Table<NodeId> alias_ends_;
  std::vector<NodeId> chain_;
  Table<NodeId> groups_;
  Table<uint32_t> sizes_;
  IntegerMap<ClassId> definitions_;
};

/// Makes what the variants of a definition have in common.
class CommonTypes {
public:
  CommonTypes(TypeGraph& graph, const Grouping& grouping) : graph_(graph), grouping_(grouping) {}

  /// The result has its targets only after finish.
  NodeId of(NodeId id, bool is_by_value) {
    if (const ClassId tag = id != 0 ? graph_[id].tag() : 0) {
      const NodeId only = grouping_.only_definition(tag);
      if (only == 0 && !is_by_value)
        return tag;
      id = only != 0 ? only : id;
      if (grouping_.is_alone(id))
        return id;
      id = grouping_.group_of(id);
    }
    if (id < graph_.first_variant())
      return id;
    const Kind kind = graph_[id].kind();
    is_by_value = is_alias(kind) ? is_by_value : holds_by_value(kind);
    NodeId& common = made_[uint64_t{id} << 1 | is_by_value];
    if (common == 0) {
      common = graph_.add_variant(id);
      pending_.push_back({common, id, is_by_value});
    }
    return common;
  }

  void finish() {
    std::vector<NodeId> targets;
    while (!pending_.empty()) {
      const Pending next = pending_.back();
      pending_.pop_back();
      targets.clear();
      graph_.for_each_target(
          next.model, [&](NodeId target) { targets.push_back(of(target, next.holds_by_value)); });
      graph_.set_targets(next.common, targets);
    }
  }

private:
  struct Pending {
    NodeId common;
    NodeId model;
    bool holds_by_value;
  };

  TypeGraph& graph_;
  const Grouping& grouping_;
  IntegerMap<uint64_t> made_;
  std::vector<Pending> pending_;
};

} // namespace

Definitions::Definitions(TypeGraph& graph) : graph_(graph) {
  const NodeId end = graph.size();
  if (end == graph.first_variant())
    return;
  const Grouping grouping(graph);
  CommonTypes common(graph, grouping);
  for (NodeId id = graph.first_variant(); id < end; ++id) {
    const bool leads_itself = !*graph[id].key->name() || grouping.is_alone(id);
    leaders_.push_back(leads_itself ? id : common.of(grouping.group_of(id), true));
  }
  common.finish();
  if (graph.size() == end)
    return;
  for (NodeId id = graph.first_variant(); id < end; ++id)
    if (const ClassId tag = graph[id].key->tag; tag != 0 && grouping.only_definition(tag) == id)
      graph.unite(tag, leaders_[id - graph.first_variant()]);
  graph.unite_equal_variants();
}

} // namespace ctf
