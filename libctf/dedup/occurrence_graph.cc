#include "dedup/occurrence_graph.h"

#include "support/parallel.h"

namespace ctf {

OccurrenceGraph::OccurrenceGraph(const Classification& all, const Region& region)
    : all_(all), region_(region) {
  find_originals();
  for (uint32_t original = 0; original < originals_.size(); ++original)
    add_original(original);
  add_copies();
  assign_forwards();
}

void OccurrenceGraph::find_originals() {
  std::vector<std::vector<TypeIndex>> found(all_.inputs.size());
  parallel_for(found.size(), all_.workers, [&](unsigned, size_t number) {
    for (TypeIndex index; const ClassId id : all_.inputs[number].classes) {
      if (region_.has(id))
        found[number].push_back(index);
      ++index.value;
    }
  });
  for (uint32_t number = 0; number < found.size(); ++number) {
    starts_.push_back(originals_.size());
    for (const TypeIndex index : found[number])
      originals_.push_back({number, index});
  }
  if (originals_.size() >= UINT32_MAX)
    throw std::bad_alloc();
  starts_.push_back(originals_.size());
}

ClassId OccurrenceGraph::class_of(uint32_t original) const {
  return all_.inputs[originals_[original].input].classes[originals_[original].index];
}

template <class Visit>
void OccurrenceGraph::for_each_open_target(uint32_t original, Visit visit) const {
  const auto [input, index] = originals_[original];
  const Record key = all_.classes[class_of(original)].record();
  const IdFields fields = key.id_fields();
  for (uint32_t at = 0; at < fields.size(); ++at)
    if (region_.is_open(Citation{key.word(fields[at])}.target())) {
      const Type citer = all_.inputs[input].dict->at(index);
      const Type cited = *citer.follow(citer.record().id_in(citer.record().id_fields()[at]));
      const uint32_t owner = all_.owner_of(input, cited);
      const Original* first = originals_.data();
      visit(std::ranges::lower_bound(first + starts_[owner], first + starts_[owner + 1],
                                     cited.index, {}, &Original::index) -
            first);
    }
}

void OccurrenceGraph::add_original(uint32_t original) {
  const ClassId id = class_of(original);
  add_node(id);
  // Pointers and signatures are too much alike to say what a forward stands for.
  if (const Kind kind = all_.classes[id].kind(); !has_members(kind) && kind != Kind::typedef_)
    return for_each_open_target(original, [&](uint32_t target) { add_edge(target); });

  uint32_t& first_cohort = first_cohorts_[id];
  if (first_cohort == 0)
    first_cohort = cohorts_.size();
  uint32_t next_cohort = first_cohort;
  for_each_open_target(original, [&](uint32_t target) { add_edge(follow(target, next_cohort)); });
}

/// Returns the node or, if it leads to a forward, a copy. Every occurrence of a class has the same
/// places in the same order. Short ways bound the recursion.
uint32_t OccurrenceGraph::follow(uint32_t original, uint32_t& next_cohort) {
  const ClassId id = class_of(original);
  if (region_.is_short_way(id)) {
    const size_t start = followed_.size();
    bool has_copies = false;
    for_each_open_target(original, [&](uint32_t target) {
      followed_.push_back(follow(target, next_cohort));
      has_copies |= followed_.back() != target;
    });
    const uint32_t node =
        has_copies ? copy(original, std::span(followed_).subspan(start)) : original;
    followed_.resize(start);
    return node;
  }

  const ClassId tag = all_.classes[id].tag();
  if (tag == 0)
    return original;
  const uint32_t cohort = next_cohort++;
  if (cohort == cohorts_.size())
    cohorts_.push_back({tag});
  if (tag != id) {
    join(cohort, original);
    return original;
  }
  copied_forwards_.push_back({cohort, copy(original, {})});
  return copied_forwards_.back().node;
}

uint32_t OccurrenceGraph::copy(uint32_t original, std::span<const uint32_t> targets) {
  targets_of_copies_.insert(targets_of_copies_.end(), targets.begin(), targets.end());
  copies_.push_back({original, targets_of_copies_.size()});
  return originals_.size() + copies_.size() - 1;
}

void OccurrenceGraph::add_copies() {
  size_t next = 0;
  for (const Copy& each : copies_) {
    add_node(label_of(each.original));
    for (; next < each.end_of_targets; ++next)
      add_edge(targets_of_copies_[next]);
  }
  targets_of_copies_ = Table<uint32_t>();
}

void OccurrenceGraph::join(uint32_t cohort, uint32_t definition) {
  definitions_.push_back({cohort, definition});
  ++cohorts_[cohort].definitions;
  cohorts_[cohort].some_definition = definition;
}

uint32_t OccurrenceGraph::cohort_of_tag(ClassId tag) {
  uint32_t& cohort = first_cohorts_[tag];
  if (cohort == 0) {
    cohort = cohorts_.size();
    cohorts_.push_back({tag});
  }
  return cohort;
}

/// An original goes with the first of its copies whose place has definitions.
void OccurrenceGraph::assign_forwards() {
  cohorts_of_forwards_.resize(size());
  for (const auto [cohort, node] : copied_forwards_)
    if (cohorts_[cohort].definitions > 0) {
      cohorts_of_forwards_[node] = cohort;
      cohorts_[cohort].has_forwards = true;
      if (uint32_t& held = cohorts_of_forwards_[copies_[node - originals_.size()].original]; !held)
        held = cohort;
    }
  for (uint32_t node = 0; node < size(); ++node) {
    const ClassId tag = all_.classes[label_of(node)].tag();
    if (!region_.is_open(tag) || cohorts_of_forwards_[node] != 0)
      continue;
    const uint32_t cohort = cohort_of_tag(tag);
    if (tag == label_of(node)) {
      cohorts_of_forwards_[node] = cohort;
      cohorts_[cohort].has_forwards = true;
    } else {
      join(cohort, node);
    }
  }
  std::erase_if(definitions_, [&](Membership each) { return !cohorts_[each.cohort].has_forwards; });
}

} // namespace ctf
