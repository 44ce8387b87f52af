#pragma once

#include "link/gnu/link.h"

namespace ctf {

/// A class on its way into an output dict, and the occurrence that it is taken from.
struct Copy {
  ClassId type;
  Occurrence source;
  bool is_root = false;
};

/// Gives IDs to the types of one output dict. Within it, forwards merge with their definitions,
/// and a type whose name is taken may be hidden.
class Numbering {
public:
  /// `existing` is a dict whose types these follow, or null.
  Numbering(const Link& link, IdSpace ids, const Dict* existing = nullptr);

  /// Starts on another dict, at a cost that depends only on the size of the last.
  void clear();

  TypeId add(Copy copy);
  /// The root type of a tag. If there is none, a forward is added.
  TypeId require_tag(ClassId tag);

  /// Each is 0 if there is none. Of several copies of a class, the latest counts.
  TypeId id_of(ClassId type) const { return ids_[type]; }
  TypeId holder_of(ClassId tag) const { return holders_[tag]; }

  const std::vector<Copy>& copies() const { return copies_; }

private:
  TypeId append(const Copy& copy);
  TypeId add_tagged(Copy copy, ClassId tag);
  TypeId add_ordinary(Copy copy);
  TypeId& holder(ClassId tag);
  /// Null for one of the existing dict's types.
  Copy* copy_at(TypeId id) {
    const uint32_t index = space_.index_of(id).value;
    return index < existing_count_ ? nullptr : &copies_[index - existing_count_];
  }
  Kind kind_of(const Copy& copy) const { return link_.classes[copy.type].record().kind(); }
  bool is_name_taken(const LinkClass& enumeration) const;

  const Link& link_;
  IdSpace space_;
  const Dict* existing_;
  size_t existing_count_;
  std::vector<Copy> copies_;
  Table<TypeId> ids_;
  Table<TypeId> holders_;
  std::vector<ClassId> touched_;
  /// Only conflicted classes can clash, so only they are entered.
  NameMapTo<TypeId> ordinary_names_;
};

} // namespace ctf
