#include "dedup/occurrence_graph.h"

#include "support/parallel.h"
#include "support/subset.h"

namespace ctf {

OccurrenceGraph::OccurrenceGraph(const Classification& all, const Region& region)
    : all_(all), region_(region), first_cohorts_(all.classes.size()) {
  find_originals();
  for (uint32_t original = 0; original < originals_.size(); ++original)
    add_original(original);
  add_copies();
  assign_forwards();
  facts_ = Table<OriginalFacts>();
  targets_by_input_ = {};
}

void OccurrenceGraph::find_originals() {
  std::vector<Subset> subsets(all_.inputs.size());
  parallel_for(subsets.size(), all_.workers, [&](unsigned, size_t number) {
    const std::span<const ClassId> classes = all_.inputs[number].classes;
    subsets[number] = Subset(classes.size(), [&](size_t at) { return region_.has(classes[at]); });
  });
  std::vector<size_t> starts{0};
  for (const Subset& subset : subsets)
    starts.push_back(starts.back() + subset.size());
  if (starts.back() >= UINT32_MAX)
    throw std::bad_alloc();

  // This reads all that the later steps need of records and classes, which lie far apart.
  originals_.resize(starts.back());
  facts_.resize(starts.back());
  targets_by_input_.resize(subsets.size());
  parallel_for(subsets.size(), all_.workers, [&](unsigned, size_t number) {
    const Input& input = all_.inputs[number];
    std::vector<uint32_t>& targets = targets_by_input_[number];
    size_t original = starts[number];
    subsets[number].for_each([&](uint32_t index) {
      // A class and its key lie far from those before them.
      if (constexpr size_t step = 8; index + 2 * step < input.classes.size()) {
        __builtin_prefetch(&all_.classes[input.classes[TypeIndex(index + 2 * step)]].key);
        __builtin_prefetch(all_.classes[input.classes[TypeIndex(index + step)]].key);
      }
      const Type citer = input.dict->at(TypeIndex(index));
      const ClassId id = input.classes[citer.index];
      const size_t first = targets.size();
      const Record key = all_.classes[id].record();
      const IdFields fields = key.id_fields();
      const IdFields own_fields = citer.record().id_fields();
      for (uint32_t at = 0; at < fields.size(); ++at)
        if (region_.is_open(Citation{key.word(fields[at])}.target())) {
          const Type cited = *citer.follow(citer.record().id_in(own_fields[at]));
          const uint32_t owner = all_.owner_of(number, cited);
          targets.push_back(starts[owner] + subsets[owner].rank_of(cited.index.value));
        }
      if (targets.size() >= UINT32_MAX)
        throw std::bad_alloc();
      originals_[original] = {static_cast<uint32_t>(number), citer.index};
      // Pointers and signatures are too much alike to say what a forward stands for.
      facts_[original++] = {id,
                            all_.classes[id].tag(),
                            static_cast<uint32_t>(first),
                            static_cast<uint32_t>(targets.size()),
                            static_cast<uint32_t>(number),
                            region_.is_short_way(id),
                            has_members(key.kind()) || key.kind() == Kind::typedef_};
    });
  });
}

std::span<const uint32_t> OccurrenceGraph::open_targets_of(uint32_t original) const {
  const OriginalFacts& facts = facts_[original];
  const uint32_t* targets = targets_by_input_[facts.input].data();
  return {targets + facts.first_target, targets + facts.end_of_targets};
}

void OccurrenceGraph::add_original(uint32_t original) {
  const OriginalFacts& facts = facts_[original];
  add_node(facts.type);
  if (!facts.places_forwards) {
    for (const uint32_t target : open_targets_of(original))
      add_edge(target);
    return;
  }
  uint32_t& first_cohort = first_cohorts_[facts.type];
  if (first_cohort == 0)
    first_cohort = cohorts_.size();
  uint32_t next_cohort = first_cohort;
  for (const uint32_t target : open_targets_of(original))
    add_edge(follow(target, next_cohort));
}

/// Returns the node or, if it leads to a forward, a copy. Every occurrence of a class has the same
/// places in the same order. Short ways bound the recursion.
uint32_t OccurrenceGraph::follow(uint32_t original, uint32_t& next_cohort) {
  if (facts_[original].is_short_way) {
    const size_t start = followed_.size();
    bool has_copies = false;
    for (const uint32_t target : open_targets_of(original)) {
      followed_.push_back(follow(target, next_cohort));
      has_copies |= followed_.back() != target;
    }
    const uint32_t node =
        has_copies ? copy(original, std::span(followed_).subspan(start)) : original;
    followed_.resize(start);
    return node;
  }

  const ClassId id = facts_[original].type;
  const ClassId tag = facts_[original].tag;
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
      if (uint32_t& held = cohorts_of_forwards_[number_of_original(node)]; !held)
        held = cohort;
    }
  for (uint32_t node = 0; node < size(); ++node) {
    const ClassId tag = facts_[number_of_original(node)].tag;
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
