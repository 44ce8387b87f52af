// Tells apart the occurrences of a class that lead to different definitions of a tag.
//
// A forward is taken to equal the definitions of its cohort, until those turn out to differ from
// each other. The cohort is then torn, and its forwards stay forwards.
#pragma once

#include "dedup/occurrence_graph.h"

namespace ctf {

class Variants {
public:
  Variants(const Classification& all, const Region& region);

  const OccurrenceGraph& graph() const { return graph_; }
  /// Structs and unions are equal just if they are in one block. Equal types of other kinds can be
  /// in several.
  uint32_t block_of(uint32_t node) const { return partition_.block_of(node); }
  uint32_t block_count() const { return partition_.size(); }
  /// For a forward, a definition that it equals, if there is one. Otherwise the node itself.
  uint32_t meaning_of(uint32_t node) const;

  /// The classes that are in several blocks.
  std::vector<ClassId> split_classes() const;

private:
  void refine();

  OccurrenceGraph graph_;
  Partition partition_;
  std::vector<bool> is_torn_;
  size_t class_count_;
};

} // namespace ctf
