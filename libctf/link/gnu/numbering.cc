#include "link/gnu/numbering.h"

namespace ctf {

Numbering::Numbering(const Link& link, IdSpace ids, const Dict* existing)
    : link_(link), space_(ids), existing_(existing),
      existing_count_(existing ? existing->types().size() : 0), ids_(link.classes.size()),
      holders_(link.classes.size()) {}

void Numbering::clear() {
  for (const ClassId id : touched_)
    ids_[id] = holders_[id] = {};
  touched_.clear();
  copies_.clear();
  ordinary_names_ = {};
}

TypeId Numbering::append(const Copy& copy) {
  const size_t index = existing_count_ + copies_.size();
  if (index >= space_.capacity())
    fail(ECTF_FULL);
  copies_.push_back(copy);
  return space_.id_at(TypeIndex(index));
}

TypeId& Numbering::holder(ClassId tag) {
  touched_.push_back(tag);
  if (const LinkClass& forward = link_.classes[tag]; existing_count_ > 0 && !holders_[tag])
    holders_[tag] =
        existing_->indexes().find_name(forward.record().name_space(), forward.key->name());
  return holders_[tag];
}

TypeId Numbering::require_tag(ClassId tag) {
  TypeId& held = holders_[tag] ? holders_[tag] : holder(tag);
  if (!held)
    held = append({tag, {}, true});
  return held;
}

bool Numbering::is_name_taken(const LinkClass& enumeration) const {
  bool taken = false;
  if (ordinary_names_.size() > 0)
    enumeration.for_each_enumerator(
        [&](const char* name) { taken |= ordinary_names_.find(name) != TypeId(); });
  return taken;
}

TypeId Numbering::add_tagged(Copy copy, ClassId tag) {
  TypeId& held = holder(tag);
  if (kind_of(copy) == Kind::forward && held)
    return held;
  Copy* earlier = held ? copy_at(held) : nullptr;
  if (copy.is_root && earlier && kind_of(*earlier) == Kind::forward) {
    *earlier = copy;
    return held;
  }
  // GNU leaves every definition root, and the name goes to the last.
  if (earlier && link_.options.is_mapped)
    copy.is_root = false;
  const TypeId id = append(copy);
  if (copy.is_root)
    held = id;
  return id;
}

TypeId Numbering::add_ordinary(Copy copy) {
  TypeId& held = ordinary_names_[link_.classes[copy.type].key->name()];
  const bool is_unknown = kind_of(copy) == Kind::unknown;
  if (held && is_unknown && !link_.options.is_mapped && copy_at(held)->type == copy.type)
    return held;
  if (held && (link_.options.is_mapped || is_unknown)) {
    copy.is_root = false;
    return append(copy);
  }
  return held = append(copy);
}

TypeId Numbering::add(Copy copy) {
  const LinkClass& type = link_.classes[copy.type];
  const Kind kind = type.record().kind();
  copy.is_root = !link_.options.into_one_dict && (type.is_root || link_.options.is_mapped);
  const bool can_clash = copy.is_root && type.is_conflicted;
  if (can_clash && kind == Kind::enumeration && is_name_taken(type))
    copy.is_root = false;

  TypeId id;
  if (const ClassId tag = type.tag())
    id = add_tagged(copy, tag);
  else if (can_clash && namespace_of(kind) == Namespace::ordinary && *type.key->name())
    id = add_ordinary(copy);
  else
    id = append(copy);

  if (can_clash && kind == Kind::enumeration && copy_at(id)->is_root)
    type.for_each_enumerator([&](const char* name) { ordinary_names_[name] = id; });
  touched_.push_back(copy.type);
  return ids_[copy.type] = id;
}

} // namespace ctf
