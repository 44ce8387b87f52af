// A dict's records. Those that it started with never change. Added ones lie in the table's own
// memory, where they grow at their ends or move, so a place and a head are enough to bring one
// back.
#pragma once

#include "model/facts.h"
#include "model/new_record.h"
#include "support/arena.h"
#include "support/flat_table.h"

namespace ctf {

class TypeTable {
public:
  TypeTable(IdSpace ids, Table<Record> records, Bytes record_bytes, Facts facts);

  IdSpace ids() const { return ids_; }
  size_t size() const { return records_.size(); }
  Record operator[](TypeIndex index) const { return records_[index]; }
  std::span<const Record> records() const { return records_; }
  const Facts& facts() const { return facts_; }

  /// How many of the records are read-only.
  uint32_t stored_count() const { return stored_count_; }
  bool has_added() const { return size() > stored_count_; }
  Bytes stored_bytes() const { return stored_bytes_; }
  /// How many types there are without the unlisted ones at the end, which a reader made.
  size_t count_without_unlisted_tail() const {
    return has_added() ? size() : before_unlisted_tail_;
  }

  void become_child() { ids_ = ids_.as_child(); }

  /// Makes a record that append can take.
  Record make(const RecordHead& head, Bytes payload);
  void append(Record record) { records_.push_back(record); }
  /// These change added types only.
  void replace(TypeIndex index, const RecordHead& head, Bytes payload);
  void set_flag(TypeIndex index, Flag flag, bool value) { facts_.set(index, flag, value); }
  void append_member(TypeIndex index, const Member& member, uint64_t new_size);
  void append_enumerator(TypeIndex index, Enumerator enumerator);

  void make_room(size_t more) { reserve_for_append(records_, more); }
  /// After make_room. Every type then counts as stored, and earlier marks are void.
  /// The facts are taken if the table was empty.
  void append_stored(Table<Record> records, Facts facts) noexcept;

  struct Mark {
    uint32_t types;
    size_t changes;
  };
  Mark mark() const { return {static_cast<uint32_t>(size()), changes_.size()}; }
  /// Keeps what it takes to return to the present state after later changes have settled.
  void protect_present() { protected_types_ = size(); }
  /// The changes since the mark are to stay, unless a protected state needs them undone.
  void settle(const Mark& since) noexcept;

  /// Calls `revert(index, old_head)` just before a type is changed back, and `forget(index)` just
  /// before one goes.
  template <class Revert, class Forget>
  void restore(const Mark& mark, Revert revert, Forget forget) noexcept {
    assert(mark.types >= stored_count_);
    protected_types_ = std::min(protected_types_, mark.types);
    for (; changes_.size() > mark.changes; changes_.pop_back()) {
      revert(changes_.back().index, changes_.back().old_head);
      undo(changes_.back());
    }
    for (; records_.size() > mark.types; records_.pop_back())
      forget(TypeIndex(records_.size() - 1));
  }

private:
  struct Change {
    TypeIndex index;
    Record old_place;
    RecordHead old_head;
  };
  /// Spare room after a record that had to move.
  struct Room {
    const std::byte* record;
    size_t capacity;
  };

  std::byte* writable(TypeIndex index) const;
  void note_change(TypeIndex index);
  void undo(const Change& change);
  std::byte* grow(TypeIndex index, size_t more);

  ByIndex<Table<Record>> records_;
  IdSpace ids_;
  uint32_t stored_count_;
  uint32_t before_unlisted_tail_;
  Facts facts_;
  Bytes stored_bytes_;

  Arena added_;
  /// By one more than the index.
  IntegerMap<uint32_t, Room> room_;
  std::vector<Change> changes_;
  uint32_t protected_types_;
};

} // namespace ctf
