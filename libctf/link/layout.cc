#include "link/layout.h"

#include "query/lookup.h"
#include "support/parallel.h"

#include <map>

namespace ctf {
namespace {

std::vector<uint32_t> units_of(size_t inputs, std::span<const LinkInput> given) {
  std::vector<uint32_t> units;
  for (uint32_t number = 0; number < inputs; ++number)
    units.push_back(number < given.size() && given[number].shares_child ? units.back() : number);
  return units;
}

template <class Visit>
void for_each_ordinary_name(const TypeClass& type, std::span<const Input> inputs, Visit visit) {
  if (type.kind() == Kind::enumeration)
    type.for_each_enumerator(visit);
  else if (bears_ordinary_name(type, inputs))
    visit(type.key->name());
}

/// The names that the root types of one child have taken.
class TakenNames {
public:
  /// Takes all the type's names, or none.
  bool take(const TypeClass& type, std::span<const Input> inputs) {
    bool is_free = type.tag() == 0 || !tags_.find(type.tag());
    for_each_ordinary_name(type, inputs, [&](const char* name) { is_free &= !names_.find(name); });
    if (!is_free)
      return false;
    if (type.tag() != 0)
      tags_[type.tag()] = true;
    for_each_ordinary_name(type, inputs, [&](const char* name) { names_[name] = true; });
    return true;
  }

private:
  IntegerMap<ClassId, bool> tags_;
  NameMapTo<bool> names_;
};

} // namespace

/// One thread's chooser of children's types.
class alignas(64) Layout::ChildChooser {
public:
  explicit ChildChooser(const Layout& layout)
      : left_to_parent(layout.graph_.size()), layout_(layout), graph_(layout.graph_),
        standings_(layout.standings_.of), states_(graph_.size()) {}

  std::vector<bool> left_to_parent;

  std::vector<PlacedType> choose(uint32_t unit) {
    for (uint32_t input = unit; input < layout_.units_.size() && layout_.units_[input] == unit;
         ++input)
      meet_types(input);
    take_dependents();

    std::vector<PlacedType> types;
    for (const NodeId id : met_) {
      if (states_[id] != State::taken) {
        left_to_parent[id] = true;
        continue;
      }
      types.push_back({id, graph_[id].is_root});
      graph_.for_each_target(id, [&](NodeId target) {
        if (states_[target] != State::taken)
          left_to_parent[target] = true;
      });
    }
    for (const NodeId id : met_)
      states_[id] = State::unmet;
    met_.clear();
    std::ranges::sort(types, {}, [&](PlacedType type) { return layout_.ranks_[type.id]; });
    hide_namesakes(types);
    return types;
  }

private:
  enum class State : uint8_t { unmet, met, taken };

  void meet(NodeId id, bool claims_name) {
    if (states_[id] == State::unmet) {
      states_[id] = State::met;
      met_.push_back(id);
    }
    if (standings_[id] == Standing::single || (standings_[id] == Standing::rival && claims_name))
      states_[id] = State::taken;
  }

  void meet_types(uint32_t number) {
    const Input& input = graph_.inputs()[number];
    for (const Type type : input.dict->own_types())
      if (const NodeId id = graph_.node_at(input, type.index); goes_to_children(standings_[id]))
        meet(id, has_claim(type));
    if (input.parent)
      meet_inherited_types(input);
  }

  /// A child that is linked again knew its parent's types by name, and they may only now be rivals.
  void meet_inherited_types(const Input& input) {
    const Input& parent = graph_.inputs()[*input.parent];
    const auto [rivals, is_new] = parents_rivals_.try_emplace(*input.parent);
    if (is_new) {
      for (const Type type : parent.dict->own_types())
        if (const NodeId id = graph_.node_at(parent, type.index);
            standings_[id] == Standing::rival && has_claim(type))
          rivals->second.push_back(id);
    }
    for (const NodeId id : rivals->second)
      if (!has_a_name_of(*input.dict, graph_[id]))
        meet(id, true);
    for (const std::vector<InputBinding>& bindings : input.bindings)
      for (const InputBinding& binding : bindings)
        if (const NodeId id = graph_.current(binding.type); goes_to_children(standings_[id]))
          meet(id, false);
  }

  bool has_a_name_of(const Dict& dict, const TypeClass& type) const {
    bool has = type.tag() != 0 && find_own_name(dict, type.record().name_space(), type.key->name());
    for_each_ordinary_name(type, graph_.inputs(), [&](const char* name) {
      has = has || find_own_name(dict, Namespace::ordinary, name);
    });
    return has;
  }

  /// A class is numbered after the nameless ones that it cites.
  void take_dependents() {
    std::ranges::sort(met_, {}, [&](NodeId id) { return graph_[id].key->id; });
    for (const NodeId id : met_)
      if (standings_[id] == Standing::dependent)
        graph_.for_each_target(id, [&](NodeId target) {
          if (states_[target] == State::taken && depends_on(graph_[id], graph_[target]))
            states_[id] = State::taken;
        });
  }

  /// The first definition of a name keeps it.
  void hide_namesakes(std::vector<PlacedType>& types) const {
    TakenNames names;
    for (const bool takes_forwards : {false, true})
      for (auto& [id, is_root] : types)
        if (is_root && (graph_[id].kind() == Kind::forward) == takes_forwards)
          is_root = names.take(graph_[id], graph_.inputs());
  }

  const Layout& layout_;
  const TypeGraph& graph_;
  const Table<Standing>& standings_;
  Table<State> states_;
  std::vector<NodeId> met_;
  /// By the number of the input.
  std::map<uint32_t, std::vector<NodeId>> parents_rivals_;
};

Layout::Layout(TypeGraph& graph, std::span<const LinkInput> given, const LinkOptions& options,
               const Dict& output)
    : graph_(graph), options_(options), output_(output),
      units_(units_of(graph.inputs().size(), given)),
      standings_(find_standings(graph, units_, options)), ranks_(graph.size()),
      children_(units_.size()), parents_ids_(graph.size()) {
  for (uint32_t rank = 0; const NodeId id : standings_.order)
    ranks_[id] = rank++;
  std::vector<bool> needed = choose_children();
  add_cited(needed);
  number_parent(needed);
}

/// Returns the types that the inputs need of the parent.
std::vector<bool> Layout::choose_children() {
  std::vector<ChildChooser> choosers(graph_.workers(), ChildChooser(*this));
  parallel_for(units_.size(), graph_.workers(), [&](unsigned worker, size_t unit) {
    ChildLayout& child = children_[unit];
    if (units_[unit] == unit)
      child.types = choosers[worker].choose(unit);
    if (!child.types.empty())
      child.cu_name = name_for_child(graph_.inputs()[unit]);
  });

  std::vector<bool> needed(graph_.size());
  for (const NodeId id : standings_.order) {
    const Standing standing = standings_.of[id];
    needed[id] = goes_to_children(standing) || graph_[id].weight == 0
                     ? standing == Standing::leader ||
                           std::ranges::any_of(choosers,
                                               [&](const ChildChooser& chooser) {
                                                 return chooser.left_to_parent[id];
                                               })
                     : true;
  }
  return needed;
}

void Layout::add_cited(std::vector<bool>& needed) const {
  std::vector<NodeId> pending;
  for (NodeId id = 1; id < graph_.size(); ++id)
    if (needed[id])
      pending.push_back(id);
  needed[0] = true;
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    graph_.for_each_target(id, [&](NodeId target) {
      if (!needed[target])
        pending.push_back(target);
      needed[target] = true;
    });
  }
}

TypeId Layout::append(NodeId id, bool is_root) {
  const size_t index = output_.types().size() + parent_types_.size();
  if (index >= output_.ids().capacity())
    fail(ECTF_FULL);
  parent_types_.push_back({id, is_root});
  return output_.ids().id_at(TypeIndex(index));
}

/// Among the types that the output had before the link.
TypeId Layout::existing_holder(ClassId tag) const {
  if (output_.types().size() == 0)
    return {};
  return output_.indexes().find_name(graph_[tag].record().name_space(), graph_[tag].key->name());
}

/// The name of a tag with rivals finds a forward in the parent.
void Layout::require_forward(NodeId rival) {
  const ClassId tag = graph_[rival].key->tag;
  if (tag != 0 && !parents_ids_[tag]) {
    const TypeId existing = existing_holder(tag);
    parents_ids_[tag] = existing ? existing : append(tag, true);
  }
}

/// Hidden rivals come last, so that the other types have the IDs that GNU gives them.
void Layout::number_parent(const std::vector<bool>& needed) {
  parent_types_.reserve(standings_.order.size());
  std::vector<NodeId> rivals;
  for (const NodeId id : standings_.order) {
    if (!needed[id] || parents_ids_[id])
      continue;
    const TypeClass& type = graph_[id];
    const Standing standing = standings_.of[id];
    if (standing == Standing::rival) {
      rivals.push_back(id);
      continue;
    }
    if (type.kind() == Kind::pointer)
      if (const NodeId target = graph_.target(id, 0, IdFields::head_field);
          standings_.of[target] == Standing::rival)
        require_forward(target);
    const bool is_root = standing == Standing::leader ||
                         (standing != Standing::follower && (type.is_root || !graph_.exists(id)));
    const TypeId existing = type.tag() == id ? existing_holder(id) : TypeId();
    parents_ids_[id] = existing ? existing : append(id, is_root);
  }
  for (const NodeId id : rivals) {
    require_forward(id);
    parents_ids_[id] = append(id, false);
  }
}

TypeId Layout::id_in_parent(uint32_t input, NodeId type) const {
  const bool is_in_child =
      goes_to_children(standings_.of[type]) &&
      std::ranges::binary_search(children_[units_[input]].types, ranks_[type], {},
                                 [this](PlacedType placed) { return ranks_[placed.id]; });
  return is_in_child ? TypeId() : parents_ids_[type];
}

PlannedBindings& Layout::bindings_of_child(Occurrence occurrence) {
  ChildLayout& child = children_[units_[occurrence.input]];
  if (!child.cu_name)
    child.cu_name = name_for_spill(graph_.inputs()[occurrence.input], options_);
  return child.bindings;
}

} // namespace ctf
