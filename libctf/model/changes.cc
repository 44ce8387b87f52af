// Changing a dict's types and bindings, and changing them back.
#include "model/dict.h"

namespace ctf {

Result<TypeId> Dict::append(const RecordHead& head, Bytes payload) {
  check_readable();
  if (types_.size() >= ids().capacity())
    return Error{ECTF_FULL};
  const TypeId id = ids().id_at(TypeIndex(types_.size()));
  const Record record = types_.make(head, payload);
  indexes_.expect_type(id, record);
  types_.append(record);
  return id;
}

void Dict::replace(Type type, const RecordHead& head, Bytes payload) {
  assert(type.owner == this && head.name == type.record().name());
  types_.replace(type.index, head, payload);
  if (head.kind == Kind::array)
    indexes_.forget_array(type.index);
  invalidate_layouts();
}

void Dict::append_member(Type container, const Member& member, uint64_t new_size,
                         bool is_automatic) {
  assert(container.owner == this && has_members(container.kind()));
  if (container.record().vlen() == 0)
    types_.set_flag(container.index, Flag::laid_out_here, is_automatic);
  types_.append_member(container.index, member, new_size);
  indexes_.note_last_item(container.index);
  if (indexes_.is_depended_on(container.index))
    invalidate_layouts();
}

void Dict::append_enumerator(Type type, Enumerator enumerator) {
  assert(type.owner == this && type.kind() == Kind::enumeration);
  indexes_.expect_enumerator(type, enumerator.name);
  types_.append_enumerator(type.index, enumerator);
  indexes_.note_last_item(type.index);
}

void Dict::bind(BindingKind kind, const char* name, TypeId type) {
  check_readable();
  indexes_.note_change();
  bindings_[kind].add({keep(name), type});
  bindings_[BindingKind::object].forget_matches();
}

void Dict::extend(Extension extension) {
  const char* cu_name = extension.cu_name ? keep(extension.cu_name) : cu_name_;
  types_.make_room(extension.records.size());
  strings_.make_room(extension.names.size());
  reserve_for_append(storage_, extension.storage.size());
  for (const BindingKind kind : binding_kinds)
    bindings_[kind].make_room(extension.bindings[kind].size());

  // Nothing fails from here on.
  types_.append_stored(std::move(extension.records), std::move(extension.facts));
  strings_.add_all(std::move(extension.names));
  append_all(storage_, std::move(extension.storage));
  for (const BindingKind kind : binding_kinds)
    bindings_[kind].add_all(std::move(extension.bindings[kind]));
  bindings_[BindingKind::object].forget_matches();
  assert(!names_owner_);
  names_owner_ = std::move(extension.names_owner);
  cu_name_ = cu_name;
  provenance_ = extension.provenance;
  extension.arrays.is_flagged |= traits_.arrays.is_flagged;
  traits_.arrays = extension.arrays;
  indexes_.forget_all();
}

Dict::Mark Dict::mark() const {
  Mark mark{types_.mark(), indexes_.mark(), {}};
  for (const BindingKind kind : binding_kinds)
    mark.bindings[kind] = bindings_[kind].added().size();
  return mark;
}

Dict::Mark Dict::lasting_mark() {
  types_.protect_present();
  return mark();
}

void Dict::restore(const Mark& mark) noexcept {
  indexes_.restore(mark.indexes);
  const auto revert = [&](TypeIndex index, const RecordHead& old) {
    indexes_.expect_reversal(index, old);
    invalidate_layouts();
  };
  types_.restore(mark.types, revert, [&](TypeIndex index) {
    indexes_.forget_type(index);
    invalidate_layouts();
  });
  for (const BindingKind kind : binding_kinds) {
    if (bindings_[kind].added().size() > mark.bindings[kind])
      bindings_[BindingKind::object].forget_matches();
    bindings_[kind].truncate(mark.bindings[kind]);
  }
}

void Dict::roll_back(const Mark& mark) noexcept {
  restore(mark);
  identity_ = 0;
  // GNU goes on writing the names of what was rolled back, once they have been written.
  if (!settings().gnu_compatible)
    strings_.set_latest_table({});
}

} // namespace ctf
