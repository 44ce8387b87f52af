#include "link/standings.h"

#include "link/definitions.h"
#include "link/name_contests.h"
#include "support/lists.h"
#include "support/parallel.h"

namespace ctf {
namespace {

/// The parent of an earlier link stands for many files, yet its types occur only once.
void favour_earlier_winners(const TypeGraph& graph, const Definitions& definitions,
                            NameContests& contests) {
  constexpr uint64_t head_start = uint64_t{1} << 32;
  for (const Input& input : graph.inputs())
    if (input.children > 0)
      for (const Type type : input.dict->own_types())
        if (const NodeId id = graph.node_at(input, type.index); has_claim(type))
          contests.enter_names_of(graph[id], definitions.leader_of(id), head_start);
}

/// Of several definitions of a tag none is shared, and of an ordinary name the most used.
void contest_names(const TypeGraph& graph, const Definitions& definitions,
                   Table<Standing>& standings) {
  std::vector<bool> has_lost(graph.size());
  Table<NodeId> holders(graph.size());
  NameContests contests(graph.inputs());
  for (NodeId id = 1; id < graph.size(); ++id) {
    const TypeClass& type = graph[id];
    if (!graph.exists(id) || !type.is_root || type.weight == 0)
      continue;
    const NodeId leader = definitions.leader_of(id);
    if (leader != id)
      standings[leader] = Standing::leader;
    contests.enter_names_of(type, leader, type.weight);
    // A forward that is left stands for several definitions, even if some are hidden.
    if (const ClassId tag = type.tag())
      if (const NodeId other = std::exchange(holders[tag], leader); other != 0 && other != leader)
        has_lost[other] = has_lost[leader] = true;
  }
  favour_earlier_winners(graph, definitions, contests);
  for (const NodeId id : contests.losers())
    has_lost[id] = true;

  for (NodeId id = 1; id < graph.size(); ++id) {
    const TypeClass& type = graph[id];
    const NodeId leader = definitions.leader_of(id);
    const bool is_made_up = type.weight == 0 && standings[id] != Standing::leader;
    if (type.kind() == Kind::forward && type.tag() != 0)
      continue;
    if (has_lost[leader])
      standings[id] = Standing::rival;
    else if (leader != id || (is_made_up && *type.key->name()))
      standings[id] = Standing::follower;
  }
}

/// A type is used by the inputs that have it, and by the users of all that cites it.
void isolate_single_use(const TypeGraph& graph, const Definitions& definitions,
                        std::span<const uint32_t> units, Table<Standing>& standings) {
  constexpr uint32_t nobody = UINT32_MAX;
  constexpr uint32_t several = UINT32_MAX - 1;
  Table<uint32_t> users(graph.size(), nobody);
  std::vector<NodeId> changed;
  const auto use = [&](NodeId id, uint32_t user) {
    if (id != 0 && users[id] != user && users[id] != several) {
      users[id] = users[id] == nobody ? user : several;
      changed.push_back(id);
    }
  };
  for (uint32_t number = 0; number < units.size(); ++number) {
    const Input& input = graph.inputs()[number];
    for (const Type type : input.dict->own_types())
      use(graph.node_at(input, type.index), units[number]);
  }
  while (!changed.empty()) {
    const NodeId id = changed.back();
    changed.pop_back();
    use(definitions.leader_of(id), users[id]);
    graph.for_each_target(id, [&](NodeId target) { use(target, users[id]); });
  }
  for (NodeId id = 1; id < graph.size(); ++id)
    if (users[id] < several && users[definitions.leader_of(id)] != several &&
        standings[id] != Standing::rival)
      standings[id] = Standing::single;
}

bool is_nameless(const TypeClass& type) { return !*type.key->name(); }

void find_dependents(const TypeGraph& graph, Table<Standing>& standings) {
  const auto is_local = [&](NodeId id) {
    return standings[id] == Standing::rival || standings[id] == Standing::dependent;
  };
  // A class is numbered after the nameless ones that it cites, and variants go with their classes.
  const Lists<NodeId> variants(graph.first_variant(), [&](auto put) {
    for (NodeId id = graph.first_variant(); id < graph.size(); ++id)
      put(graph[id].key->id, id);
  });
  const auto judge = [&](NodeId id) {
    if (graph.exists(id) && standings[id] == Standing::shared && is_nameless(graph[id]))
      graph.for_each_target(id, [&](NodeId target) {
        if (is_local(target) && depends_on(graph[id], graph[target]))
          standings[id] = Standing::dependent;
      });
  };
  for (ClassId id = 1; id < graph.first_variant(); ++id) {
    judge(id);
    std::ranges::for_each(variants[id], judge);
  }
}

/// No name finds a pointer to a hidden rival, so the parent also gets one to the forward.
void add_pointers_to_forwards(TypeGraph& graph, Standings& standings) {
  // By the class of a pointer or of a tag: the type of it that leads to the forward.
  IntegerMap<ClassId, NodeId> stand_ins;
  const auto pointee_of = [&](NodeId id) {
    return graph[id].kind() == Kind::pointer ? graph.target(id, 0, IdFields::head_field) : 0;
  };
  const auto stand_in_for = [&](NodeId id) {
    return id == 0 ? 0 : stand_ins.find(graph[id].tag() != 0 ? graph[id].tag() : graph[id].key->id);
  };
  for (const NodeId id : standings.order)
    if (standings.of[id] == Standing::rival && graph[id].tag() != 0 &&
        has_members(graph[id].kind()))
      stand_ins[graph[id].tag()] = graph[id].tag();
  if (stand_ins.size() == 0)
    return;
  for (const NodeId id : standings.order)
    if (const NodeId target = pointee_of(id); target != 0 && stand_in_for(target) == target)
      stand_ins[graph[id].key->id] = id;

  Table<NodeId> order;
  order.reserve(standings.order.size());
  for (const NodeId id : standings.order) {
    if (const NodeId target = stand_in_for(pointee_of(id));
        target != 0 && stand_in_for(id) == 0 && standings.of[id] == Standing::shared) {
      const NodeId added = stand_ins[graph[id].key->id] = graph.add_variant(id);
      graph.set_targets(added, {&target, 1});
      standings.of.push_back(graph[id].is_root ? Standing::leader : Standing::shared);
      order.insert(order.end(), {target, added});
    }
    order.push_back(id);
  }
  standings.order = std::move(order);
}

} // namespace

Standings find_standings(TypeGraph& graph, std::span<const uint32_t> units,
                         const LinkOptions& options) {
  const Definitions definitions(graph);
  Standings found{Table<Standing>(graph.size()), {}};
  parallel_for(2, graph.workers(), [&](unsigned, size_t task) {
    if (task == 0) {
      found.order = graph.in_order();
      return;
    }
    contest_names(graph, definitions, found.of);
    if (options.share_only_duplicated)
      isolate_single_use(graph, definitions, units, found.of);
    find_dependents(graph, found.of);
  });
  add_pointers_to_forwards(graph, found);
  return found;
}

} // namespace ctf
