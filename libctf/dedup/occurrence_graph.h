// The occurrences in a region as the nodes of a graph, labelled by class, with an edge for each
// citation of an open class.
//
// What a forward equals depends on where it stands. So each struct, union or typedef that leads to
// a forward gets a copy of it, and of the pointers and aliases on the way. Each forward then joins
// a cohort: the definitions that its class has in that place or, if there are none, all of the tag.
#pragma once

#include "dedup/partition.h"
#include "dedup/region.h"

namespace ctf {

class OccurrenceGraph : public LabelledGraph {
public:
  OccurrenceGraph(const Classification& all, const Region& region);

  /// One of an input's own types.
  struct Original {
    uint32_t input;
    TypeIndex index;
  };
  /// Nodes are numbered in an order that depends only on the inputs. The copies come last.
  bool is_copy(uint32_t node) const { return node >= originals_.size(); }
  Original original_of(uint32_t node) const { return originals_[number_of_original(node)]; }

  struct Cohort {
    ClassId tag;
    /// A definition counts as often as it has joined.
    uint32_t definitions = 0;
    uint32_t some_definition = 0;
    bool has_forwards = false;
  };
  struct Membership {
    uint32_t cohort;
    uint32_t node;
  };
  /// Numbered from 1.
  const Table<Cohort>& cohorts() const { return cohorts_; }
  /// Only for the cohorts that have forwards.
  const Table<Membership>& definitions() const { return definitions_; }
  /// 0 if the node is no forward.
  uint32_t cohort_of(uint32_t node) const { return cohorts_of_forwards_[node]; }

private:
  struct Copy {
    uint32_t original;
    size_t end_of_targets;
  };

  struct OriginalFacts {
    ClassId type;
    ClassId tag;
    /// Among the targets of its input.
    uint32_t first_target;
    uint32_t end_of_targets;
    uint32_t input;
    bool is_short_way;
    bool places_forwards;
  };

  uint32_t number_of_original(uint32_t node) const {
    return is_copy(node) ? copies_[node - originals_.size()].original : node;
  }
  void find_originals();
  std::span<const uint32_t> open_targets_of(uint32_t original) const;
  void add_original(uint32_t original);
  uint32_t follow(uint32_t original, uint32_t& next_cohort);
  uint32_t copy(uint32_t original, std::span<const uint32_t> targets);
  void add_copies();
  void join(uint32_t cohort, uint32_t definition);
  uint32_t cohort_of_tag(ClassId tag);
  void assign_forwards();

  const Classification& all_;
  const Region& region_;
  Table<Original> originals_;
  /// These two serve only while the graph is built.
  Table<OriginalFacts> facts_;
  std::vector<std::vector<uint32_t>> targets_by_input_;
  Table<Copy> copies_;
  Table<uint32_t> targets_of_copies_;
  /// A stack of the targets that follow has found.
  std::vector<uint32_t> followed_;

  Table<Cohort> cohorts_{Cohort{0}};
  /// For a tag, its cohort. For any other class, that of its first place.
  Table<uint32_t> first_cohorts_;
  Table<Membership> definitions_;
  Table<Membership> copied_forwards_;
  Table<uint32_t> cohorts_of_forwards_;
};

} // namespace ctf
