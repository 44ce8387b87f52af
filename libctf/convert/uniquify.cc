// The linker's classes say which types look alike, but they take any two structs of one tag to
// be the same when cited. Here a pointer must keep pointing at the right struct, so the classes
// are split by what their types really cite, again and again until none splits.
//
// A forward stands for its own dict's definition, or else for the parent's. A tag that the parent
// never defines splits nothing: a module may complete a struct that its kernel leaves opaque.
#include "convert/uniquify.h"

#include "link/link.h"
#include "model/name_rules.h"
#include "support/limits.h"

namespace ctf {
namespace {

/// Types are nodes: the parent's first, then the dict's.
class Matcher {
public:
  Matcher(Dict& dict, Dict& parent) : link_(options_, dict), first_own_(parent.types().size()) {
    link_.inputs.push_back({{DictRef(&parent), "(the parent)", parent.cu_name()}});
    link_.inputs.push_back({{DictRef(&dict), "(the child)", dict.cu_name()}});
    classify(link_);
    for (const Input& input : link_.inputs)
      classes_.insert(classes_.end(), input.classes.begin(), input.classes.end());
    find_definitions();
    find_edges();
  }

  Matches run() {
    groups_ = classes_;
    size_t count = 0;
    for (unsigned round = 0; std::exchange(count, refine()) != count; ++round)
      if (round == limits::depth)
        fail(ECTF_CORRUPT, "types differ from the parent's only beyond %u references",
             limits::depth);

    std::vector<TypeId> of_group(count + 1);
    for (uint32_t node = first_own_; node-- > 0;)
      if (const Type type = type_at(node); type.is_listed())
        if (TypeId& id = of_group[groups_[node]]; !id || type.record().is_root())
          id = type.id();

    Matches matches;
    for (uint32_t node = first_own_; node < classes_.size(); ++node) {
      const uint32_t meant = meaning_of(node);
      matches.push_back(meant < first_own_ ? type_at(meant).id() : of_group[groups_[meant]]);
    }
    keep_meanings_of_names(matches);
    do
      keep_paths_to_own_structs(matches);
    while (keep_shadowed_types(matches));
    return matches;
  }

private:
  const TypeClass& class_at(uint32_t node) const { return link_.classes[classes_[node]]; }
  Type type_at(uint32_t node) const {
    return node < first_own_ ? link_.inputs[0].dict->at(TypeIndex(node))
                             : link_.inputs[1].dict->at(TypeIndex(node - first_own_));
  }
  uint32_t node_of(Type type) const {
    return (type.owner == link_.inputs[0].dict.get() ? 0 : first_own_) + type.index.value;
  }

  void find_definitions() {
    for (uint32_t node = 0; node < classes_.size(); ++node)
      if (const ClassId tag = class_at(node).key->tag)
        definitions_[node >= first_own_][tag] = node + 1;
  }

  uint32_t meaning_of(uint32_t node) const {
    const ClassId tag = class_at(node).tag();
    if (tag == 0 || type_at(node).kind() != Kind::forward)
      return node;
    const uint32_t own = definitions_[node >= first_own_].find(tag);
    const uint32_t ordinal = own != 0 ? own : definitions_[0].find(tag);
    return ordinal != 0 ? ordinal - 1 : node;
  }

  template <class Visit> void for_each_cited(uint32_t node, Visit visit) const {
    const Type type = type_at(node);
    type.record().for_each_id_field([&](size_t field) {
      if (const TypeId id = type.record().id_in(field))
        visit(meaning_of(node_of(type.owner->own(id))));
    });
  }

  void find_edges() {
    for (uint32_t node = 0; node < classes_.size(); ++node) {
      first_edges_.push_back(edges_.size());
      for_each_cited(node, [&](uint32_t cited) {
        if (!class_at(cited).is_cited_by_tag() || definitions_[0].find(class_at(cited).tag()))
          edges_.push_back(cited);
      });
    }
    first_edges_.push_back(edges_.size());
  }

  /// Returns the number of groups.
  size_t refine() {
    ClassTable table;
    std::vector<uint32_t> next(groups_.size());
    std::vector<uint32_t> words;
    for (uint32_t node = 0; node < groups_.size(); ++node) {
      words.assign(1, groups_[node]);
      for (size_t edge = first_edges_[node]; edge < first_edges_[node + 1]; ++edge)
        words.push_back(groups_[edges_[edge]]);
      const Bytes key = std::as_bytes(std::span(words));
      next[node] = table.insert(key, hash_bytes(key.data(), key.size()), 0)->id;
    }
    groups_ = std::move(next);
    return table.keys().size() - 1;
  }

  /// What the type's name finds in the parent (0) or the dict (1), or 0.
  TypeId holder_of_name(Type type, size_t input) const {
    const Namespace space = type.record().name_space();
    if (space == Namespace::none || !*type.name() || type.record().is_bit_field())
      return {};
    return link_.inputs[input].dict->indexes().names(space).find(type.name());
  }

  /// A type that its name finds is left to the parent only if the name finds it there too.
  void keep_meanings_of_names(Matches& matches) const {
    for (uint32_t node = first_own_; node < classes_.size(); ++node)
      if (const Type type = type_at(node);
          type.kind() != Kind::forward && holder_of_name(type, 1) == type.id()) {
        const TypeId theirs = holder_of_name(type, 0);
        const bool is_same =
            theirs && groups_[node_of(link_.inputs[0].dict->own(theirs))] == groups_[node];
        matches[type.index] = is_same ? theirs : TypeId();
      }
  }

  /// Where hidden types are found too, one that stays needs the type that outranks it beside
  /// it. Returns whether any was added.
  bool keep_shadowed_types(Matches& matches) const {
    bool added = false;
    for (uint32_t node = first_own_; node < classes_.size(); ++node)
      if (const Type type = type_at(node);
          !matches[type.index] && is_findable(type.owner->traits(), type.record()))
        if (const TypeId holder = holder_of_name(type, 1))
          added |= std::exchange(matches[type.owner->own(holder).index], {}) != TypeId();
    return added;
  }

  /// The parent's pointer to an opaque struct would hide the definition that the child has.
  void keep_paths_to_own_structs(Matches& matches) const {
    for (const TypeId id : link_.inputs[1].discovered)
      if (const Type type = link_.inputs[1].dict->own(id); !has_members(type.kind()))
        for_each_cited(node_of(type), [&](uint32_t cited) {
          if (cited >= first_own_ && !matches[type_at(cited).index])
            matches[type.index] = {};
        });
  }

  LinkOptions options_;
  Link link_;
  uint32_t first_own_;
  std::vector<ClassId> classes_;
  std::vector<uint32_t> groups_;
  /// For the parent and for the dict: one more than the node that defines each tag.
  std::array<IntegerMap<ClassId>, 2> definitions_;
  std::vector<size_t> first_edges_;
  std::vector<uint32_t> edges_;
};

} // namespace

Matches match_against(Dict& dict, Dict& parent) { return Matcher(dict, parent).run(); }

} // namespace ctf
