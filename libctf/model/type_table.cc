#include "model/type_table.h"

namespace ctf {

TypeTable::TypeTable(IdSpace ids, Table<Record> records, Bytes record_bytes, Facts facts)
    : ids_(ids), stored_count_(records.size()), before_unlisted_tail_(stored_count_),
      facts_(std::move(facts)), stored_bytes_(record_bytes), protected_types_(stored_count_) {
  records_ = std::move(records);
  assert(std::ranges::all_of(
      records_, [](Record record) { return static_cast<size_t>(record.kind()) < kind_count; }));
  while (before_unlisted_tail_ > 0 &&
         facts_.has(TypeIndex(before_unlisted_tail_ - 1), Flag::unlisted))
    --before_unlisted_tail_;
}

std::byte* TypeTable::writable(TypeIndex index) const {
  assert(index.value >= stored_count_); // So it lies in added_.
  return const_cast<std::byte*>(records_[index].data());
}

Record TypeTable::make(const RecordHead& head, Bytes payload) {
  std::byte* place = added_.allocate(head.length() + payload.size(), 4);
  head.write(place);
  std::ranges::copy(payload, place + head.length());
  assert(Record(place).length() == head.length() + payload.size());
  return Record(place);
}

void TypeTable::note_change(TypeIndex index) {
  assert(index.value >= stored_count_);
  changes_.push_back({index, records_[index], RecordHead::of(records_[index])});
}

void TypeTable::undo(const Change& change) {
  records_[change.index] = change.old_place;
  change.old_head.write(writable(change.index));
}

void TypeTable::replace(TypeIndex index, const RecordHead& head, Bytes payload) {
  note_change(index);
  records_[index] = make(head, payload);
}

/// Returns the place for `more` bytes after the record, which moves if it has to. The change has
/// been noted.
std::byte* TypeTable::grow(TypeIndex index, size_t more) {
  Record& record = records_[index];
  const size_t length = record.length();
  if (!added_.extend(record.data() + length, more)) {
    Room& room = room_[index.value + 1];
    if (room.record != record.data() || room.capacity < length + more) {
      const size_t capacity = 2 * (length + more);
      std::byte* place = added_.allocate(capacity, 4);
      std::memcpy(place, record.data(), length);
      room = {place, capacity};
      // An undone change leaves the record here, or each new attempt would move it again.
      if (Record& old_place = changes_.back().old_place; old_place.data() == record.data())
        old_place = Record(place);
      record = Record(place);
    }
  }
  return writable(index) + length;
}

void TypeTable::append_member(TypeIndex index, const Member& member, uint64_t new_size) {
  note_change(index);
  RecordHead head = RecordHead::of(records_[index]);
  const uint64_t old_size = std::exchange(head.size, new_size);
  // The new size may call for another form of head or of member.
  if (head.length() != records_[index].head_size() ||
      Record::member_size(new_size) != Record::member_size(old_size)) {
    std::byte* place = added_.allocate(head.container_length(), 4);
    write_container(place, head, records_[index]);
    records_[index] = Record(place);
  }
  write_member(grow(index, Record::member_size(new_size)), member, new_size);
  ++head.vlen;
  head.write(writable(index));
}

void TypeTable::append_enumerator(TypeIndex index, Enumerator enumerator) {
  note_change(index);
  RecordHead head = RecordHead::of(records_[index]);
  store(grow(index, sizeof enumerator), enumerator);
  ++head.vlen;
  head.write(writable(index));
}

void TypeTable::append_stored(Table<Record> records, Facts facts) noexcept {
  if (records_.empty())
    facts_ = std::move(facts);
  append_all(records_, std::move(records));
  stored_count_ = before_unlisted_tail_ = protected_types_ = size();
  changes_.clear();
}

void TypeTable::settle(const Mark& since) noexcept {
  const auto first = changes_.begin() + static_cast<ptrdiff_t>(since.changes);
  const auto is_unprotected = [this](const Change& change) {
    return change.index.value >= protected_types_;
  };
  changes_.erase(std::remove_if(first, changes_.end(), is_unprotected), changes_.end());
}

} // namespace ctf
