// Which nodes of a graph with cycles are equal. All nodes of one label start in one block. A block
// is split whenever some of its nodes lead into another block by a field and the rest do not. Only
// the smaller part of a split is used to split others, so each edge is seen a logarithmic number
// of times, however long the chain from a difference to the nodes that it separates.
#pragma once

#include "support/lists.h"

namespace ctf {

/// Nodes of one label must have the same number of edges. Labels are small numbers.
class LabelledGraph {
public:
  /// Its edges are those that are added before the next node.
  void add_node(uint32_t label) {
    if (labels_.size() >= UINT32_MAX || targets_.size() >= UINT32_MAX)
      throw std::bad_alloc();
    labels_.push_back(label);
    starts_.push_back(targets_.size());
  }
  void add_edge(uint32_t target) { targets_.push_back(target); }

  uint32_t size() const { return labels_.size(); }
  uint32_t label_of(uint32_t node) const { return labels_[node]; }
  std::span<const uint32_t> targets_of(uint32_t node) const {
    const size_t end = node + 1 < size() ? starts_[node + 1] : targets_.size();
    return {targets_.data() + starts_[node], targets_.data() + end};
  }

private:
  Table<uint32_t> labels_;
  Table<uint32_t> starts_;
  Table<uint32_t> targets_;
};

class Partition {
public:
  /// One block for each label. The graph is borrowed only for the call.
  explicit Partition(const LabelledGraph& graph);

  /// Splits until the nodes of each block are equal.
  void refine();

  uint32_t size() const { return blocks_.size(); }
  uint32_t block_of(uint32_t node) const { return places_[node].block; }
  /// Good until the next split.
  std::span<const uint32_t> nodes_of(uint32_t block) const {
    return {nodes_.data() + blocks_[block].first, nodes_.data() + blocks_[block].end};
  }

  // The two halves of a step of refine, which takes each block once, in the order of their numbers.

  void gather_edges_into(uint32_t node);
  /// Separates the sources of the gathered edges from the other nodes, field by field.
  void split_by_gathered();

private:
  struct Edge {
    uint32_t source;
    uint32_t field;
  };
  struct Block {
    uint32_t first;
    uint32_t end;
    uint32_t marked; ///< These come first.
  };
  struct Place {
    uint32_t block;
    uint32_t position;
  };

  void mark(uint32_t node);
  void split(uint32_t block);

  Lists<Edge> edges_into_;
  Table<uint32_t> nodes_;
  Table<Place> places_;
  Table<Block> blocks_;
  std::vector<std::vector<uint32_t>> sources_by_field_;
  std::vector<uint32_t> gathered_fields_;
  std::vector<uint32_t> marked_blocks_;
};

} // namespace ctf
