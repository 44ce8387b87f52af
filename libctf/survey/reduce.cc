// One dict may only declare a struct that another defines, so what is reached is found in a merge
// of them all. Each dict then keeps its types that have become those, and what these cite.
#include "survey/reduce.h"

#include "convert/merge.h"
#include "edit/lookalike.h"
#include "survey/program.h"

#include <deque>

namespace ctf::survey {
namespace {

/// What is kept of one dict.
struct Part {
  explicit Part(Dict& dict) : dict(dict), is_kept(dict.types().size()) {}

  Dict& dict;
  ByIndex<std::vector<uint8_t>> is_kept;
  ByIndex<std::vector<TypeId>> new_ids;
  NameMapTo<bool> is_kept_name;
  ByBindingKind<std::vector<Binding>> bindings;
  DictRef copy;
};

class Reducer {
public:
  explicit Reducer(Selection& selection)
      : selection_(selection), sources_(selection.dicts_and_parents()),
        merged_(merge_quietly(selection.dicts())) {
    add_part(*merged_);
    for (Dict* dict : sources_)
      add_part(*dict);
  }

  void choose() {
    for (Dict* dict : sources_)
      for (const Type type : dict->own_types())
        if (selection_.names(type))
          keep_image(*dict, type.id());
    for (const Declared& declared : selection_.declarations(sources_))
      if (selection_.takes(declared))
        keep(declared);
    selection_.require_matches();
    for (Dict* dict : sources_)
      for (const Type type : dict->own_types())
        if (!type.is_annotation() && is_kept(*merged_, image_of(*dict, type.id())))
          keep(*dict, type.id());
    for (Dict* dict : sources_)
      keep_annotations(part_of(*dict));
    for (Dict* dict : sources_)
      number(part_of(*dict));
  }

  DictRef copy_of(const Dict& dict) {
    Part& part = part_of(dict);
    if (!part.copy) {
      part.copy = copy(part);
      if (dict.parent())
        or_fail(part.copy->import(copy_of(*dict.parent()).get()));
    }
    return part.copy;
  }

private:
  void add_part(Dict& dict) {
    Part* part = &parts_.emplace_back(dict);
    by_identity_[dict.identity()] = part;
  }
  Part& part_of(const Dict& dict) const { return *by_identity_.find(dict.identity()); }

  TypeId image_of(const Dict& dict, TypeId id) const {
    return or_fail(merged_type(*merged_, dict, id));
  }
  bool is_kept(const Dict& scope, TypeId id) const {
    const Result<Type> type = scope.find(id);
    return type && part_of(*type->owner).is_kept[type->index];
  }

  /// With all that it cites.
  void keep(const Dict& scope, TypeId id) {
    const auto reach = [&](const Dict& owner, TypeId cited) {
      if (const Result<Type> type = owner.find(cited);
          type && !std::exchange(part_of(*type->owner).is_kept[type->index], true))
        waiting_.push_back(*type);
    };
    reach(scope, id);
    while (!waiting_.empty()) {
      const Type type = waiting_.back();
      waiting_.pop_back();
      const Record record = type.record();
      record.for_each_id_field([&](size_t field) { reach(*type.owner, record.id_in(field)); });
      // A merge leaves a forward if its tag has several definitions. It may mean any of them.
      if (type.kind() == Kind::forward && type.owner == merged_.get() && *type.name()) {
        const Catalog& catalog = merged_->indexes().catalog();
        for (TypeId other = catalog.first_named(type.name()); other;
             other = catalog.next_named(merged_->own(other).index))
          if (merged_->own(other).record().name_space() == record.name_space())
            reach(*merged_, other);
      }
    }
  }
  void keep_image(const Dict& dict, TypeId id) {
    keep(dict, id);
    keep(*merged_, image_of(dict, id));
  }

  void keep(const Declared& declared) {
    keep_image(*declared.dict, declared.type);
    Part& part = part_of(*declared.dict);
    part.is_kept_name[declared.entry_name] = true;
    if (!declared.is_variable && !part.dict.objects().stored().are_annotations)
      part.bindings[declared.is_function ? BindingKind::function : BindingKind::object].push_back(
          {declared.entry_name, declared.type, declared.linkage});
  }

  /// Tags go with what they are on, as its details, unless that is another dict's.
  void keep_annotations(Part& part) {
    const Dict& dict = part.dict;
    const auto keep_each = [&](auto is_wanted) {
      for (const Type type : dict.own_types())
        if (type.is_annotation() && is_wanted(type, type.annotation()))
          part.is_kept[type.index] = true;
    };
    keep_each([&](Type, const Detail& head) {
      return head.declares() && part.is_kept_name.find(dict.strings()[head.name]) &&
             (!head.type || is_kept(dict, head.type));
    });
    keep_each([&](Type type, const Detail& head) {
      const auto is_of_kept = [&](const Detail& detail) { return is_kept(dict, detail.type); };
      return head.role == Role::section
                 ? std::ranges::any_of(type.details().about(Subject::entry), is_of_kept)
                 : head.role == Role::declaration_tag && is_of_kept(head);
    });
  }

  static void number(Part& part) {
    TypeIndex next;
    for (const uint8_t is_kept : part.is_kept) {
      part.new_ids.push_back(is_kept ? part.dict.ids().id_at(next) : TypeId());
      next.value += is_kept;
    }
  }

  TypeId new_id(const Dict& scope, TypeId id) const {
    const Result<Type> type = scope.find(id);
    return type ? part_of(*type->owner).new_ids[type->index] : TypeId();
  }

  void copy_type(Type type, DictParts& parts) const {
    const Record record = type.record();
    const TypeIndex index(parts.records.size());
    std::byte* to = parts.texts.allocate(record.length());
    std::memcpy(to, record.data(), record.length());
    record.for_each_id_field(
        [&](size_t field) { store(to + field, new_id(*type.owner, record.id_in(field))); });
    parts.records.emplace_back(to);
    parts.facts.copy_flags(index, type.owner->types().facts(), type.index);
    uint32_t entries = 0;
    for (Detail detail : type.details()) {
      detail.type = new_id(*type.owner, detail.type);
      if (detail.subject == Subject::entry && !detail.type)
        continue;
      if (detail.subject == Subject::entry)
        detail.item = entries++;
      parts.facts.add(index, detail);
    }
  }

  DictRef copy(Part& part) const {
    Dict& dict = part.dict;
    DictParts parts = parts_like(dict);
    for (const Type type : dict.own_types())
      if (part.is_kept[type.index])
        copy_type(type, parts);
    // Its entries now have names, whatever the file had.
    parts.traits.symbols = {};

    Extension rest = extension_like(dict);
    const bool are_annotations = dict.objects().stored().are_annotations;
    if (!are_annotations)
      for (const Binding& variable : dict.variables().read_all())
        if (part.is_kept_name.find(variable.name) && is_kept(dict, variable.type))
          part.bindings[BindingKind::variable].push_back(variable);
    for (const BindingKind kind : binding_kinds) {
      parts.bindings[kind].are_annotations = are_annotations;
      rest.bindings[kind] = std::move(part.bindings[kind]);
      for (Binding& binding : rest.bindings[kind])
        binding.type = new_id(dict, binding.type);
    }
    DictRef copy = DictRef::create(std::move(parts));
    copy->extend(std::move(rest));
    copy->set_parent_name(dict.parent_name());
    return copy;
  }

  Selection& selection_;
  std::vector<Dict*> sources_;
  DictRef merged_;
  std::deque<Part> parts_;
  IntegerMap<uint32_t, Part*> by_identity_;
  std::vector<Type> waiting_;
};

} // namespace

std::vector<DictRef> reduce(Selection& selection, std::span<Dict* const> dicts) {
  std::vector<DictRef> copies;
  if (selection.takes_all() || dicts.empty()) {
    if (dicts.empty())
      selection.require_matches();
    for (Dict* dict : dicts)
      copies.emplace_back(dict);
    return copies;
  }
  Reducer reducer(selection);
  reducer.choose();
  for (const Dict* dict : dicts)
    copies.push_back(reducer.copy_of(*dict));
  return copies;
}

} // namespace ctf::survey
