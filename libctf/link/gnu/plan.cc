// Classes are output in the order of their first occurrences, each after what it cites. Structs
// and unions wait for nothing, so there are no cycles: their members are dealt with at the end.
#include "link/gnu/plan.h"

#include "link/gnu_table_order.h"

namespace ctf {
namespace {

uint64_t key_of(uint32_t input, ClassId type) { return uint64_t{input} << 32 | type; }

} // namespace

Plan::Plan(const Link& link)
    : parent(link, link.output.ids(), &link.output), link_(link),
      child_of_input_(link.inputs.size(), no_child), started_(link.classes.size()) {}

void Plan::make_children() {
  std::vector<uint32_t> copies(link_.inputs.size());
  for (const LinkClass& type : link_.classes)
    if (goes_to_child(type))
      for (const Occurrence occurrence : type.occurrences)
        ++copies[occurrence.input];
  for (uint32_t number = 0; number < copies.size(); ++number)
    if (copies[number] > 0) {
      child_of_input_[number] = children.size();
      children.push_back({name_for_child(link_.inputs[number])});
      children.back().copies.reserve(copies[number]);
    }
}

bool Plan::child_holds(uint32_t input, ClassId type) const {
  // An input without a parent cites only its own types, which all reach its child if conflicted.
  return !link_.inputs[input].parent || held_.find(key_of(input, type));
}

/// A conflicted struct that is out of reach is cited through a forward in the parent.
void Plan::require_forwards(const Copy& copy) {
  const LinkClass& type = link_.classes[copy.type];
  const bool in_child = goes_to_child(type);
  if (!type.cites_by_tag || (in_child && !link_.inputs[copy.source.input].parent))
    return;
  link_.for_each_cited(type, copy.source, [&](uint32_t, ClassId id) {
    const LinkClass& cited = link_.classes[id];
    if (cited.is_conflicted && cited.is_cited_by_tag() &&
        !(in_child && child_holds(copy.source.input, id)))
      parent.require_tag(cited.tag());
  });
}

void Plan::place_copy(const Copy& copy) {
  const LinkClass& type = link_.classes[copy.type];
  PlannedStruct placed{copy, PlannedStruct::in_parent, {}, 0};
  if (goes_to_child(type)) {
    placed.child = child_of_input_[copy.source.input];
    placed.place_in_child = children[placed.child].copies.size();
    children[placed.child].copies.push_back(copy);
    if (link_.inputs[copy.source.input].parent)
      held_[key_of(copy.source.input, copy.type)] = true;
  } else {
    placed.id_in_parent = parent.add(copy);
  }
  if (has_members(type.record().kind()))
    structs.push_back(placed);
}

/// 0 once all that the occurrence cites has been started.
ClassId Plan::next_unstarted(Level& level) const {
  const LinkClass& type = link_.classes[level.type];
  for (const uint32_t fields = type.record().id_fields().size(); level.next_field < fields;) {
    const ClassId cited = link_.cited(type, type.occurrences[level.occurrence], level.next_field++);
    if (cited != 0 && !started_[cited])
      return cited;
  }
  return 0;
}

void Plan::place_class(ClassId id) {
  for (levels_.push_back({id}); !levels_.empty();) {
    Level& level = levels_.back();
    const LinkClass& type = link_.classes[level.type];
    const Copy copy{level.type, type.occurrences[level.occurrence]};
    started_[level.type] = true;
    if (!has_members(type.kind()) && (type.cites_by_tag || level.occurrence == 0)) {
      if (const ClassId cited = next_unstarted(level)) {
        levels_.push_back({cited});
        continue;
      }
      require_forwards(copy);
    }
    place_copy(copy);
    level.next_field = 0;
    if (++level.occurrence == type.occurrences.size() || !goes_to_child(type))
      levels_.pop_back();
  }
}

/// The order decides the IDs of the forwards that members need.
void Plan::order_structs() {
  GnuTableOrder order;
  for (const PlannedStruct& placed : structs)
    order.insert(gnu_occurrence_hash(placed.copy.source.input, placed.copy.source.id.value));
  Table<PlannedStruct> ordered;
  ordered.reserve(structs.size());
  order.for_each([&](uint32_t key) { ordered.push_back(structs[key]); });
  structs = std::move(ordered);
  for (const PlannedStruct& placed : structs)
    require_forwards(placed.copy);
}

void Plan::place_types() {
  make_children();
  Table<std::pair<uint64_t, ClassId>> turns;
  turns.reserve(link_.classes.size());
  for (ClassId id = 1; id < link_.classes.size(); ++id)
    if (const LinkClass& type = link_.classes[id]; type.count > 0)
      turns.emplace_back(link_.all.turn_of(type), id);
  std::ranges::sort(turns, {}, &std::pair<uint64_t, ClassId>::first);
  for (const auto& [turn, id] : turns)
    if (!started_[id])
      place_class(id);
  order_structs();
}

PlannedBindings& Plan::bindings_of_child(Occurrence occurrence) {
  const uint32_t input = occurrence.input;
  if (child_of_input_[input] == no_child) {
    children.push_back({name_for_spill(link_.inputs[input], link_.options)});
    child_of_input_[input] = children.size() - 1;
  }

  // An input child's variable can have a type of its parent that has only now become conflicted.
  std::vector<Copy> missing;
  const auto require = [&](TypeId id, ClassId type) {
    if (link_.classes[type].is_conflicted && !child_holds(input, type)) {
      missing.push_back({type, {input, id}});
      place_copy(missing.back());
    }
  };
  require(occurrence.id, link_.class_of(occurrence));
  for (size_t next = 0; next < missing.size(); ++next) {
    const Copy copy = missing[next];
    link_.for_each_cited(link_.classes[copy.type], copy.source, [&](uint32_t at, ClassId cited) {
      require(link_.id_cited(copy.source, at), cited);
    });
  }
  return children[child_of_input_[input]].bindings;
}

} // namespace ctf
