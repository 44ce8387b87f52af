#include "dedup/type_graph.h"

#include "dedup/variants.h"
#include "support/parallel.h"

#include <numeric>

namespace ctf {

TypeGraph::TypeGraph(std::vector<SourceDict> sources, const ClassRules& rules)
    : all_(std::move(sources), rules), first_variant_(size()), same_as_(size()),
      first_edges_(size()) {
  assert(!rules.follows_gnu);
  std::iota(same_as_.begin(), same_as_.end(), 0);
  Region region(all_);
  while (!region.is_empty()) {
    const Variants variants(all_, region);
    const std::vector<ClassId> split = variants.split_classes();
    std::vector<ClassId> at_border = split;
    std::erase_if(at_border, [&](ClassId id) { return region.is_open(id); });
    if (at_border.empty()) {
      take_variants(variants, region, split);
      break;
    }
    region.grow(at_border);
  }
  resolve_forwards(region);
  unite_equal_variants();
}

/// A tag that is not open has at most one definition.
void TypeGraph::resolve_forwards(const Region& region) {
  for (ClassId id = 1; id < first_variant_; ++id)
    if (const ClassId tag = (*this)[id].key->tag; tag != 0 && !region.is_open(tag))
      unite(tag, id);
}

void TypeGraph::take_variants(const Variants& variants, const Region& region,
                              std::span<const ClassId> split) {
  const OccurrenceGraph& graph = variants.graph();
  Table<uint32_t> counts_of_split(size());
  for (const ClassId id : split)
    counts_of_split[id] = std::exchange(all_.classes[id].count, 0);

  Table<NodeId> of_block(variants.block_count());
  std::vector<uint32_t> first_nodes;
  for (uint32_t node = 0; node < graph.size(); ++node) {
    const ClassId of_class = graph.label_of(node);
    if (graph.cohort_of(node) != 0) {
      all_.classes[of_class].count = 0;
      continue;
    }
    const uint32_t count = counts_of_split[of_class];
    const auto [input, index] = graph.original_of(node);
    const Type type = inputs()[input].dict->at(index);
    NodeId& id = of_block[variants.block_of(node)];
    if (id == 0) {
      id = count == 0 ? of_class : add_variant(of_class);
      first_nodes.push_back(node);
      if (count != 0)
        static_cast<Tally&>(all_.classes[id]) = {0, 1, {input, type.id()}};
    }
    if (count != 0) {
      // Citations were counted by class, so each occurrence gets an even share of them.
      all_.classes[id].weight += graph.is_copy(node) ? 0 : (*this)[of_class].weight / count + 1;
      all_.classes[id].is_root |= type.acts_as_root();
    }
  }

  const auto node_for = [&](uint32_t node) {
    const uint32_t meant = variants.meaning_of(node);
    return graph.cohort_of(meant) != 0 ? graph.label_of(meant) : of_block[variants.block_of(meant)];
  };
  Table<NodeId> ids(graph.size());
  for (uint32_t node = 0; node < graph.size(); ++node) {
    const NodeId id = ids[node] = node_for(node);
    if (graph.cohort_of(variants.meaning_of(node)) != 0)
      ++all_.classes[id].count;
    if (const auto [input, index] = graph.original_of(node); !graph.is_copy(node))
      all_.inputs[input].classes[index] = id;
  }
  side_by_side(
      workers(),
      [&] {
        std::vector<NodeId> targets;
        for (std::span rest = first_nodes; !rest.empty(); rest = rest.subspan(1)) {
          fetch_ahead(rest, [&](uint32_t each) { return ids[each]; });
          const uint32_t node = rest[0];
          targets.clear();
          for (const uint32_t target : graph.targets_of(node))
            targets.push_back(ids[target]);
          take_targets(ids[node], region, targets);
        }
      },
      [&] { all_.update_bindings([&](ClassId type) { return region.has(type); }); });
}

void TypeGraph::take_targets(NodeId id, const Region& region,
                             std::span<const NodeId> open_targets) {
  const Record key = (*this)[id].record();
  const NodeId* next = open_targets.data();
  set_targets(id, {});
  key.for_each_id_field([&](size_t field) {
    const ClassId cited = Citation{key.word(field)}.target();
    edges_.push_back(region.is_open(cited) ? *next++ : cited);
  });
}

NodeId TypeGraph::add_variant(NodeId like) {
  const NodeId id = size();
  if (id >= CTF_MAX_PTYPE)
    fail(ECTF_FULL);
  TypeClass variant = (*this)[like];
  variant.count = 1;
  variant.weight = 0;
  all_.classes.push_back(variant);
  same_as_.push_back(id);
  first_edges_.push_back(0);
  return id;
}

void TypeGraph::set_targets(NodeId id, std::span<const NodeId> targets) {
  if (edges_.size() > UINT32_MAX)
    throw std::bad_alloc();
  first_edges_[id] = edges_.size();
  edges_.insert(edges_.end(), targets.begin(), targets.end());
}

void TypeGraph::unite(NodeId id, NodeId into) {
  same_as_[id] = into;
  TypeClass& gone = all_.classes[id];
  TypeClass& kept = all_.classes[into];
  if (std::exchange(gone.count, 0) == 0)
    return;
  kept.weight += gone.weight;
  kept.is_root |= gone.is_root;
  if (all_.turn_of(gone) < all_.turn_of(kept))
    kept.first = gone.first;
}

Table<NodeId>
TypeGraph::first_equal_variants(const std::function<NodeId(NodeId, NodeId)>& counted) const {
  // The graph has the variants first, and then a node without edges for each other type they cite.
  const uint32_t count = size() - first_variant_;
  LabelledGraph graph;
  std::vector<NodeId> others;
  IntegerMap<uint64_t> nodes_of_others;
  for (NodeId id = first_variant_; id < size(); ++id) {
    graph.add_node(exists(id) ? (*this)[id].key->id : id);
    if (exists(id))
      for_each_target(id, [&](NodeId cited) {
        const NodeId target = counted(id, cited);
        if (target >= first_variant_)
          return graph.add_edge(target - first_variant_);
        uint32_t& node = nodes_of_others[uint64_t{target} + 1];
        if (node == 0) {
          node = count + others.size();
          others.push_back(target);
        }
        graph.add_edge(node);
      });
  }
  for (const NodeId id : others)
    graph.add_node(id);

  Partition partition(graph);
  partition.refine();
  Table<NodeId> firsts(count);
  Table<NodeId> first_of_block(partition.size());
  for (uint32_t node = 0; node < count; ++node) {
    NodeId& first = first_of_block[partition.block_of(node)];
    firsts[node] = first = first != 0 ? first : first_variant_ + node;
  }
  return firsts;
}

void TypeGraph::unite_equal_variants() {
  if (size() == first_variant_)
    return;
  for (NodeId id = first_variant_;
       const NodeId first : first_equal_variants([](NodeId, NodeId target) { return target; })) {
    if (first != id)
      unite(id, first);
    ++id;
  }
  for (NodeId& id : same_as_)
    id = same_as_[id];
}

Table<NodeId> TypeGraph::in_order() const {
  // Sorting within each input is several times quicker than sorting all.
  const size_t count = inputs().size();
  Lists<std::pair<TypeId, NodeId>> turns(2 * count, [&](auto put) {
    for (NodeId id = 1; id < size(); ++id)
      if (const Occurrence first = (*this)[id].first; exists(id))
        put(first.input + (inputs()[first.input].dict->is_child() ? count : 0), {first.id, id});
  });

  struct Level {
    NodeId id;
    uint32_t next_field;
  };
  std::vector<Level> levels;
  std::vector<bool> is_started(size());
  is_started[0] = true;
  const auto start = [&](NodeId id) {
    if (!is_started[id])
      levels.push_back({id, 0});
    is_started[id] = true;
  };
  Table<NodeId> order;
  order.reserve(size());
  for (uint32_t list = 0; list < 2 * count; ++list) {
    std::ranges::sort(turns[list]);
    for (auto rest = turns[list]; !rest.empty(); rest = rest.subspan(1)) {
      fetch_ahead(rest, &std::pair<TypeId, NodeId>::second);
      for (start(rest[0].second); !levels.empty();) {
        const NodeId id = levels.back().id;
        const Record record = (*this)[id].record();
        const uint32_t at = levels.back().next_field++;
        if (const IdFields fields = record.id_fields();
            at < fields.size() && !has_members(record.kind())) {
          start(target(id, at, fields[at]));
        } else {
          order.push_back(id);
          levels.pop_back();
        }
      }
    }
  }
  return order;
}

} // namespace ctf
