#include "edit/editor.h"

namespace ctf {
namespace {

/// Added records are in the editor's own memory.
std::byte* writable(Record record) { return const_cast<std::byte*>(record.data()); }

template <class Changes, class Undo> void undo_down_to(Changes& changes, size_t count, Undo undo) {
  for (; changes.size() > count; changes.pop_back())
    undo(changes.back());
}

} // namespace

StringRef Editor::intern(const char* text) {
  if (!text || !*text)
    return 0;
  HashedName name = text;
  if (const StringRef known = interned_.find(name))
    return known;
  Table<const char*>& added = dict_.strings.added;
  const StringRef ref = Strings::added_ref(added.size());
  if (ref <= dict_.strings.stored.size())
    fail(ECTF_FULL);
  name.text = {dict_.arena.keep(name.text), name.text.size()};
  added.push_back(name.text.data());
  return interned_[name] = ref;
}

void Editor::set_name(NameMap& map, const HashedName& name, uint32_t value) {
  uint32_t& held = map[name];
  name_changes_.push_back({&map, name.text.data(), held});
  held = value;
}

Record Editor::store(const RecordHead& head, Bytes payload) {
  std::byte* place = records_.allocate(head.length() + payload.size(), 4);
  head.write(place);
  std::ranges::copy(payload, place + head.length());
  return Record(place);
}

Result<TypeId> Editor::append(const RecordHead& head, Bytes payload) {
  const size_t index = dict_.records.size();
  if (index >= dict_.dialect->parent_max - dict_.is_child())
    return Error{ECTF_FULL};
  const TypeId id = dict_.id_at(index);
  const Record record = store(head, payload);

  // The indexes come first: one that is built only now must not see the new record.
  dict_.indexes.make_room();
  if (head.is_root && head.name != 0 && record.name_space() != Namespace::none)
    set_name(dict_.indexes.names(record.name_space()), dict_.strings[head.name], id);
  if (head.kind == Kind::pointer && record.reference() != 0) {
    TypeId& held = dict_.indexes.pointers()[record.reference()];
    pointer_changes_.push_back({record.reference(), held});
    held = id;
  }
  dict_.records.push_back(record);
  return id;
}

void Editor::note_change(Type type) {
  record_changes_.push_back({type.index, type.record(), RecordHead::of(type.record())});
}

void Editor::replace(Type type, const RecordHead& head, Bytes payload) {
  note_change(type);
  dict_.records[type.index] = store(head, payload);
  if (head.kind == Kind::array)
    dict_.indexes.forget_references();
  dict_.invalidate_layouts();
}

/// Returns the place for `more` bytes after the record, which moves if it has to.
std::byte* Editor::grow(Type type, size_t more) {
  Record& record = dict_.records[type.index];
  const size_t length = record.length();
  if (!records_.extend(record.data() + length, more)) {
    Room& room = room_[type.index + 1];
    if (room.record != record.data() || room.capacity < length + more) {
      const size_t capacity = 2 * (length + more);
      std::byte* place = records_.allocate(capacity, 4);
      std::memcpy(place, record.data(), length);
      room = {place, capacity};
      record = Record(place);
    }
  }
  return writable(record) + length;
}

/// Rewrites a struct whose new size calls for another form of head or of member.
void Editor::widen(Type container, const RecordHead& head) {
  std::byte* place = records_.allocate(head.container_length(), 4);
  write_container(place, head, container.record());
  dict_.records[container.index] = Record(place);
}

void Editor::append_member(Type container, const Member& member, uint64_t new_size) {
  note_change(container);
  RecordHead head = RecordHead::of(container.record());
  const uint64_t old_size = std::exchange(head.size, new_size);
  if (head.length() != container.record().head_size() ||
      Record::member_size(new_size) != Record::member_size(old_size))
    widen(container, head);
  write_member(grow(container, Record::member_size(new_size)), member, new_size);
  ++head.vlen;
  head.write(writable(container.record()));
  dict_.indexes.note_last_member(container.index);
  if (dict_.indexes.is_depended_on(container.index))
    dict_.invalidate_layouts();
}

void Editor::append_enumerator(Type type, StringRef name, int32_t value) {
  if (type.record().is_root()) {
    Indexes::Enumerators& known = dict_.indexes.enumerators();
    const HashedName hashed = dict_.strings[name];
    const TypeId first = known.first_enum.find(hashed);
    if (first != 0)
      set_name(known.repeated, hashed, 1);
    if (first == 0 || type.id() < first)
      set_name(known.first_enum, hashed, type.id());
  }
  note_change(type);
  RecordHead head = RecordHead::of(type.record());
  ctf::store(grow(type, sizeof(Enumerator)), Enumerator{name, value});
  ++head.vlen;
  head.write(writable(type.record()));
  dict_.indexes.note_last_member(type.index);
}

void Editor::bind(BindingKind kind, const char* name, TypeId type) {
  dict_.bindings(kind).add({dict_.arena.keep(name), type});
}

uint64_t Editor::copy_key(Type source) {
  return uint64_t{source.owner->identity()} << 32 | source.index;
}

TypeId Editor::copy_of(Type source) const { return copies_.find(copy_key(source)); }

void Editor::remember_copy(Type source, TypeId copy) {
  TypeId& held = copies_[copy_key(source)];
  copy_changes_.push_back({copy_key(source), held});
  held = copy;
}

Editor::Mark Editor::mark() const {
  Mark mark{static_cast<uint32_t>(dict_.records.size()),
            {},
            name_changes_.size(),
            pointer_changes_.size(),
            copy_changes_.size(),
            record_changes_.size()};
  for (size_t at = 0; at < binding_kinds.size(); ++at)
    mark.bindings[at] = dict_.bindings(binding_kinds[at]).added().size();
  return mark;
}

Editor::Mark Editor::lasting_mark() {
  settled_types_ = dict_.records.size();
  return mark();
}

void Editor::seal() noexcept {
  settled_types_ = dict_.stored_types;
  name_changes_.clear();
  pointer_changes_.clear();
  copy_changes_.clear();
  record_changes_.clear();
  history.snapshots.clear();
  history.update = {history.last_number, mark()};
}

void Editor::settle(const Mark& since) noexcept {
  const auto first = record_changes_.begin() + static_cast<ptrdiff_t>(since.records);
  const auto is_unmarked = [this](const RecordChange& change) {
    return change.index >= settled_types_;
  };
  record_changes_.erase(std::remove_if(first, record_changes_.end(), is_unmarked),
                        record_changes_.end());
}

void Editor::restore(const Mark& mark) noexcept {
  if (dict_.records.size() > mark.types || record_changes_.size() > mark.records)
    dict_.invalidate_layouts();
  if (settled_types_ > mark.types)
    settled_types_ = mark.types;

  undo_down_to(name_changes_, mark.names,
               [](NameChange change) { change.map->existing(change.name) = change.old_value; });
  undo_down_to(pointer_changes_, mark.pointers, [this](IdChange<TypeId> change) {
    dict_.indexes.pointers().existing(change.key) = change.old_value;
  });
  undo_down_to(copy_changes_, mark.copies, [this](IdChange<uint64_t> change) {
    copies_.existing(change.key) = change.old_value;
  });
  undo_down_to(record_changes_, mark.records, [this](const RecordChange& change) {
    change.old_head.write(writable(change.old_place));
    dict_.records[change.index] = change.old_place;
    dict_.indexes.forget_members(change.index);
    if (change.old_head.kind == Kind::array)
      dict_.indexes.forget_references();
  });
  for (size_t at = 0; at < binding_kinds.size(); ++at)
    dict_.bindings(binding_kinds[at]).truncate(mark.bindings[at]);

  if (dict_.records.size() > mark.types)
    dict_.indexes.forget_references();
  for (; dict_.records.size() > mark.types; dict_.records.pop_back())
    dict_.indexes.forget_members(dict_.records.size() - 1);
}

} // namespace ctf
