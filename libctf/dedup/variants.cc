#include "dedup/variants.h"

namespace ctf {

Variants::Variants(const Classification& all, const Region& region)
    : graph_(all, region), partition_(graph_), is_torn_(graph_.cohorts().size()),
      class_count_(all.classes.size()) {
  refine();
}

/// As Partition::refine, but the edges into a forward count as edges into its cohort's block.
void Variants::refine() {
  const Lists<uint32_t> cohorts_of(graph_.size(), [&](auto put) {
    for (const auto [cohort, node] : graph_.definitions())
      put(node, cohort);
  });
  const Lists<uint32_t> forwards_of(is_torn_.size(), [&](auto put) {
    for (uint32_t node = 0; node < graph_.size(); ++node)
      if (const uint32_t cohort = graph_.cohort_of(node))
        put(cohort, node);
  });
  const auto gather_forwards = [&](uint32_t cohort) {
    for (const uint32_t node : forwards_of[cohort])
      partition_.gather_edges_into(node);
  };

  Table<uint32_t> present(is_torn_.size());
  std::vector<uint32_t> met;
  for (uint32_t block = 0; block < partition_.size(); ++block) {
    for (const uint32_t node : partition_.nodes_of(block)) {
      if (graph_.cohort_of(node) == 0)
        partition_.gather_edges_into(node);
      for (const uint32_t cohort : cohorts_of[node])
        if (!is_torn_[cohort] && present[cohort]++ == 0)
          met.push_back(cohort);
    }
    for (const uint32_t cohort : met) {
      is_torn_[cohort] = std::exchange(present[cohort], 0) != graph_.cohorts()[cohort].definitions;
      if (!is_torn_[cohort])
        gather_forwards(cohort);
    }
    partition_.split_by_gathered();
    for (const uint32_t cohort : met)
      if (is_torn_[cohort]) {
        gather_forwards(cohort);
        partition_.split_by_gathered();
      }
    met.clear();
  }
}

uint32_t Variants::meaning_of(uint32_t node) const {
  const uint32_t cohort = graph_.cohort_of(node);
  return cohort == 0 || is_torn_[cohort] ? node : graph_.cohorts()[cohort].some_definition;
}

std::vector<ClassId> Variants::split_classes() const {
  Table<uint32_t> blocks(class_count_);
  std::vector<ClassId> split;
  for (uint32_t block = 0; block < partition_.size(); ++block)
    if (const ClassId id = graph_.label_of(partition_.nodes_of(block)[0]); ++blocks[id] == 2)
      split.push_back(id);
  return split;
}

} // namespace ctf
