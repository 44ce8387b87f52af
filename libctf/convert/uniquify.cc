// Uniquifying is a merge of a dict with its parent that leaves out the parent's part. A type is
// left to the parent only if the dict's names keep their meanings, and its own structs stay in
// reach: a module may complete a struct that its kernel leaves opaque.
#include "convert/uniquify.h"

#include "dedup/type_graph.h"
#include "model/name_rules.h"
#include "support/lists.h"

namespace ctf {
namespace {

class Matcher {
public:
  Matcher(Dict& dict, Dict& parent)
      : dict_(dict), parent_(parent),
        graph_({{DictRef(&parent), "(the parent)", parent.cu_name()},
                {DictRef(&dict), "(the child)", dict.cu_name()}},
               {.reads_variables = false, .reads_symbols = false, .compares_details = true}) {}

  Matches run() {
    match_equal_types();
    const Lists<TypeIndex> citers = find_citers();
    spread_keeping([&](Type kept, auto keep) {
      // What such a citer equals in the parent holds a forward by value.
      for (const TypeIndex citer : citers[kept.index.value])
        if (const Kind kind = dict_.at(citer).kind();
            kind != Kind::pointer && kind != Kind::function)
          keep(citer);
    });
    keep_meanings_of_names();
    spread_keeping([&](Type kept, auto keep) {
      // The parent's pointer to an opaque struct would hide the definition that the child has.
      for (const TypeIndex citer : citers[kept.index.value])
        if (!has_members(dict_.at(citer).kind()))
          keep(citer);
      // Where hidden types are found too, one that stays needs the type that outranks it.
      if (is_findable(dict_.traits(), kept.record()))
        if (const TypeId holder = holder_of_name(kept, dict_))
          keep(dict_.own(holder).index);
    });
    return std::move(matches_);
  }

private:
  NodeId node_of(Type type) const {
    return graph_.node_at(graph_.inputs()[type.owner == &dict_], type.index);
  }

  /// A forward of the parent's is no match for the definition that it equals.
  bool stands_for_another(Type type) const {
    return !type.is_annotation() && type.kind() != graph_[node_of(type)].kind();
  }

  /// A parent that has been appended to can keep such a pointer beside the definition.
  bool points_to_stale_forward(Type type) const {
    const TypeId target = type.kind() == Kind::pointer ? type.record().reference() : TypeId();
    return type.owner == &parent_ && parent_.owns(target) &&
           stands_for_another(parent_.own(target));
  }

  /// Of equal types, the first root one or else the last.
  Table<TypeId> types_by_node(const Dict& dict) const {
    Table<TypeId> types(graph_.size());
    for (const Type type : dict.own_types())
      if (TypeId& id = types[node_of(type)]; type.is_listed() && !stands_for_another(type) &&
                                             !points_to_stale_forward(type) &&
                                             (!id || !dict.own(id).record().is_root()))
        id = type.id();
    return types;
  }

  void match_equal_types() {
    const Table<TypeId> parents = types_by_node(parent_);
    for (const Type type : dict_.own_types()) {
      TypeId& match = matches_.emplace_back(parents[node_of(type)]);
      // Left in the child, it would hide the parent's definition.
      if (!match && type.kind() == Kind::forward && holder_of_name(type, dict_) == type.id())
        match = holder_of_name(type, parent_);
    }
  }

  /// What the type's name finds in that dict, or 0.
  static TypeId holder_of_name(Type type, const Dict& dict) {
    const Namespace space = type.record().name_space();
    if (space == Namespace::none || !*type.name() || type.record().is_bit_field())
      return {};
    return dict.indexes().names(space).find(type.name());
  }

  /// A type that its name finds is left to the parent only if the name finds it there too.
  void keep_meanings_of_names() {
    for (const Type type : dict_.own_types())
      if (matches_[type.index] && type.kind() != Kind::forward &&
          holder_of_name(type, dict_) == type.id()) {
        const TypeId theirs = holder_of_name(type, parent_);
        const bool is_same = theirs && node_of(parent_.own(theirs)) == node_of(type) &&
                             !stands_for_another(parent_.own(theirs));
        matches_[type.index] = is_same ? theirs : TypeId();
      }
  }

  /// A forward's citers count as those of the dict's own definition.
  Lists<TypeIndex> find_citers() const {
    const Table<TypeId> own = types_by_node(dict_);
    const auto each_citation = [&](auto put) {
      for (const Type type : dict_.own_types())
        type.record().for_each_id_field([&](size_t field) {
          if (const TypeId id = type.record().id_in(field)) {
            const Type cited = dict_.own(id);
            const TypeId meant = stands_for_another(cited) ? own[node_of(cited)] : TypeId();
            put(dict_.own(meant ? meant : id).index.value, type.index);
          }
        });
    };
    return {dict_.types().size(), each_citation};
  }

  /// Calls `visit(type, keep)` for each type that stays in the child, or comes to by `keep(index)`.
  template <class Visit> void spread_keeping(Visit visit) {
    std::vector<TypeIndex> kept;
    for (const Type type : dict_.own_types())
      if (!matches_[type.index])
        kept.push_back(type.index);
    const auto keep = [&](TypeIndex index) {
      if (std::exchange(matches_[index], {}))
        kept.push_back(index);
    };
    while (!kept.empty()) {
      const Type type = dict_.at(kept.back());
      kept.pop_back();
      visit(type, keep);
    }
  }

  const Dict& dict_;
  const Dict& parent_;
  TypeGraph graph_;
  Matches matches_;
};

} // namespace

Matches match_against(Dict& dict, Dict& parent) { return Matcher(dict, parent).run(); }

} // namespace ctf
