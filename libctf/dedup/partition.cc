#include "dedup/partition.h"

#include <algorithm>
#include <cassert>

namespace ctf {

Partition::Partition(const LabelledGraph& graph) : nodes_(graph.size()), places_(graph.size()) {
  uint32_t highest_label = 0;
  for (uint32_t node = 0; node < graph.size(); ++node)
    highest_label = std::max(highest_label, graph.label_of(node));
  Table<uint32_t> ordinals(size_t{highest_label} + 1);
  for (uint32_t node = 0; node < graph.size(); ++node) {
    uint32_t& ordinal = ordinals[graph.label_of(node)];
    if (ordinal == 0) {
      blocks_.emplace_back();
      ordinal = blocks_.size();
    }
    places_[node] = {ordinal - 1, blocks_[ordinal - 1].end++};
  }
  for (uint32_t first = 0; Block & block : blocks_) {
    block.first = first;
    first = block.end += first;
  }
  for (uint32_t node = 0; node < graph.size(); ++node)
    nodes_[places_[node].position += blocks_[block_of(node)].first] = node;

  // A node that is alone in its block has nothing to be separated from.
  edges_into_ = Lists<Edge>(graph.size(), [&](auto put) {
    for (uint32_t node = 0; node < graph.size(); ++node)
      if (nodes_of(block_of(node)).size() > 1)
        for (uint32_t field = 0; const uint32_t target : graph.targets_of(node))
          put(target, Edge{node, field++});
  });
}

void Partition::refine() {
  for (uint32_t block = 0; block < size(); ++block) {
    for (const uint32_t node : nodes_of(block))
      gather_edges_into(node);
    split_by_gathered();
  }
}

void Partition::gather_edges_into(uint32_t node) {
  for (const auto [source, field] : edges_into_[node]) {
    if (field >= sources_by_field_.size())
      sources_by_field_.resize(size_t{field} + 1);
    if (sources_by_field_[field].empty())
      gathered_fields_.push_back(field);
    sources_by_field_[field].push_back(source);
  }
}

void Partition::split_by_gathered() {
  for (const uint32_t field : gathered_fields_) {
    for (const uint32_t source : sources_by_field_[field])
      mark(source);
    sources_by_field_[field].clear();
    for (const uint32_t block : marked_blocks_)
      split(block);
    marked_blocks_.clear();
  }
  gathered_fields_.clear();
}

void Partition::mark(uint32_t node) {
  Place& place = places_[node];
  Block& block = blocks_[place.block];
  if (block.marked == 0)
    marked_blocks_.push_back(place.block);
  const uint32_t position = block.first + block.marked++;
  assert(position <= place.position);
  const uint32_t displaced = std::exchange(nodes_[position], node);
  nodes_[place.position] = displaced;
  std::swap(places_[displaced].position, place.position);
}

void Partition::split(uint32_t block) {
  Block& old = blocks_[block];
  const uint32_t border = old.first + std::exchange(old.marked, 0);
  if (border == old.end)
    return;
  const Block smaller = border - old.first <= old.end - border
                            ? Block{std::exchange(old.first, border), border, 0}
                            : Block{border, std::exchange(old.end, border), 0};
  blocks_.push_back(smaller);
  for (const uint32_t node : nodes_of(size() - 1))
    places_[node].block = size() - 1;
}

} // namespace ctf
