// Changes a dict's records, keeps its indexes in step, and can undo all that it did.
//
// Undoing serves both ctf_rollback and the promise that a failed call changes nothing. The
// editor checks none of C's rules: that is left to those who call it.
#pragma once

#include "model/dict.h"

namespace ctf {

class Editor final : public Dict::Attachment {
public:
  /// A state that can be returned to: the lengths of everything that only grows.
  struct Mark {
    uint32_t types;
    std::array<uint32_t, 3> bindings;
    size_t names;
    size_t pointers;
    size_t copies;
    size_t records;
  };

  static Editor& of(const Dict& dict) {
    auto& owner = const_cast<Dict&>(dict);
    if (!owner.editor) [[unlikely]]
      owner.editor = std::make_unique<Editor>(owner);
    return static_cast<Editor&>(*owner.editor);
  }
  explicit Editor(Dict& dict) : dict_(dict), settled_types_(dict.stored_types) {}

  Dict& dict() const { return dict_; }

  /// Runs `change`, which returns a Result, and undoes it if it fails or throws.
  template <class Change> auto atomically(Change change) {
    struct Undo {
      Editor* editor;
      Mark mark;
      ~Undo() {
        if (editor)
          editor->restore(mark);
      }
    } undo{this, mark()};
    auto result = change();
    if (result)
      std::exchange(undo.editor, nullptr)->settle(undo.mark);
    return result;
  }

  /// A reference to a copy of `text`, the same for equal texts. 0 for null or "".
  StringRef intern(const char* text);

  Result<TypeId> append(const RecordHead& head, Bytes payload = {});
  /// Gives an added type another record under the same name.
  void replace(Type type, const RecordHead& head, Bytes payload = {});
  void append_member(Type container, const Member& member, uint64_t new_size);
  void append_enumerator(Type type, StringRef name, int32_t value);
  void bind(BindingKind kind, const char* name, TypeId type);

  /// The copy that ctf_add_type made here of another dict's type, or 0.
  TypeId copy_of(Type source) const;
  void remember_copy(Type source, TypeId copy);

  /// A mark that stays good while later changes are made.
  Mark lasting_mark();
  void restore(const Mark& mark) noexcept;

  /// Forgets how to undo what has been done so far.
  void seal() noexcept;

  struct Snapshot {
    unsigned long number;
    Mark mark;
  };
  struct History {
    std::vector<Snapshot> snapshots;
    unsigned long last_number = 0;
    /// Where ctf_discard returns to, and the snapshots that are no younger than it.
    std::optional<Snapshot> update;
  } history;

  bool refuses_duplicate_enumerators = false;

private:
  struct NameChange {
    NameMap* map;
    const char* name;
    uint32_t old_value;
  };
  template <class Key> struct IdChange {
    Key key;
    TypeId old_value;
  };
  /// Records only grow at their ends or move, so a place and a head bring one back.
  struct RecordChange {
    uint32_t index;
    Record old_place;
    RecordHead old_head;
  };
  /// Spare room after a record that had to move.
  struct Room {
    const std::byte* record;
    size_t capacity;
  };

  Mark mark() const;
  void settle(const Mark& since) noexcept;
  void set_name(NameMap& map, const HashedName& name, uint32_t value);
  Record store(const RecordHead& head, Bytes payload);
  void note_change(Type type);
  std::byte* grow(Type type, size_t more);
  void widen(Type container, const RecordHead& head);
  static uint64_t copy_key(Type source);

  Dict& dict_;
  Arena records_;
  NameMap interned_;
  IntegerMap<uint32_t, Room> room_;
  IntegerMap<uint64_t> copies_;

  /// No lasting mark covers the types from here on, so their changes need not be kept.
  uint32_t settled_types_;
  std::vector<NameChange> name_changes_;
  std::vector<IdChange<TypeId>> pointer_changes_;
  std::vector<IdChange<uint64_t>> copy_changes_;
  std::vector<RecordChange> record_changes_;
};

} // namespace ctf
