// What the type IDs and string offsets in a file's entries mean in the model.
#pragma once

#include "formats/btf/file.h"

namespace ctf::btf {

struct References {
  /// For split BTF: the dict's parent, and the sizes of what the file was split against.
  const Dict* parent = nullptr;
  uint32_t base_types = 0;
  uint32_t base_strings = 0;
  bool parent_has_type_tags = false;
  /// Where that is an outline and the parent is not, the parent's ID for each of its IDs.
  std::vector<TypeId> rebased{};

  /// These are known once the entries have been decoded.
  uint32_t own_types = 0;
  /// By their IDs in the file.
  IntegerMap<uint32_t, Entry> own_type_tags{};
  /// The qualifiers of ID 0 that something has by value.
  IntegerMap<TypeId, bool> qualified_void{};

  IdSpace ids() const { return wide_ids.as_child_if(parent); }
  /// A base's follows its entries.
  TypeId void_id() const {
    return TypeId((parent ? parent->stored_form().ids.count : own_types) + 1);
  }

  /// 0 stays 0.
  TypeId id_of(uint32_t stored) const {
    if (stored > base_types)
      return ids().id_at(TypeIndex(stored - base_types - 1));
    return rebased.empty() ? TypeId(stored) : rebased[stored];
  }

  /// A child has its base's strings as external ones.
  StringRef name_of(uint32_t offset) const {
    if (!parent || offset == 0)
      return StringRef(offset);
    return offset < base_strings ? *Strings::external_ref(offset)
                                 : StringRef(offset - base_strings + 1);
  }

  bool may_meet_type_tags() const { return parent_has_type_tags || own_type_tags.size() != 0; }

  /// The type behind any type tags, or 0. Calls `visit(name, is_attribute)` for each tag.
  template <class Visit> TypeId past_tags(uint32_t stored, Visit visit) const {
    unsigned count = 0;
    const auto pass = [&](StringRef name, bool is_attribute) {
      if (++count > limits::type_tags)
        fail(ECTF_CORRUPT, "type tags loop, or pass the limit of %u in a row", limits::type_tags);
      visit(name, is_attribute);
    };
    for (Entry tag; stored != 0 && (tag = own_type_tags.find(stored)); stored = tag.third())
      pass(name_of(tag.name()), tag.flag());
    TypeId id = id_of(stored);
    // An outline has no tags, so these are in the base whose strings the child has.
    while (parent_has_type_tags && parent->owns(id) && parent->own(id).is_annotation() &&
           parent->own(id).annotation().role == Role::type_tag) {
      const Detail& tag = parent->own(id).annotation();
      pass(name_of(tag.name.value), tag.is_attribute);
      id = tag.type == void_id() ? TypeId() : tag.type;
    }
    return id;
  }
  TypeId past_tags(uint32_t stored) const {
    return past_tags(stored, [](StringRef, bool) {});
  }
};

} // namespace ctf::btf
