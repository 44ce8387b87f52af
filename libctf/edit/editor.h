// What is kept with a dict that is being built: its snapshots, and the copies made into it.
#pragma once

#include "model/dict.h"

namespace ctf {

class Editor final : public Attachment {
public:
  static Editor& of(Dict& dict) {
    std::unique_ptr<Attachment>& attached = dict.attached().editor;
    if (!attached) [[unlikely]]
      attached = std::make_unique<Editor>(dict);
    return static_cast<Editor&>(*attached);
  }
  /// Null if the dict has never had one.
  static const Editor* find(const Dict& dict) {
    return static_cast<const Editor*>(dict.attached().editor.get());
  }
  explicit Editor(Dict& dict) : dict_(dict), update_{0, {dict.first_mark(), 0}} {}

  Dict& dict() { return dict_; }

  /// Runs `change`, which returns a Result, and undoes it if it fails or throws.
  template <class Change> auto atomically(Change change) {
    struct Undo {
      Editor* editor;
      Mark mark;
      ~Undo() {
        if (editor) {
          editor->forget_copies(mark);
          editor->dict_.restore(mark.dict);
        }
      }
    } undo{this, {dict_.mark(), copy_changes_.size()}};
    auto result = change();
    if (result) {
      undo.editor = nullptr;
      dict_.settle(undo.mark.dict);
    }
    return result;
  }

  /// The copy that ctf_add_type made here of another dict's type, or 0.
  TypeId copy_of(Type source) const;
  void remember_copy(Type source, TypeId copy);

  ctf_snapshot_id_t take_snapshot();
  Status roll_back(ctf_snapshot_id_t id);
  void mark_update();
  /// Returns to the last update, or else to the dict as it was created or opened.
  void discard() { return_to(update_); }
  /// After Dict::extend: nothing before it can be returned to.
  void forget_history() noexcept;

  bool refuses_duplicate_enumerators = false;

private:
  struct Mark {
    Dict::Mark dict;
    size_t copies;
  };
  struct Snapshot {
    unsigned long number;
    Mark mark;
  };
  struct CopyChange {
    uint64_t key;
    TypeId old_value;
  };

  Mark lasting_mark() { return {dict_.lasting_mark(), copy_changes_.size()}; }
  void forget_copies(const Mark& since) noexcept;
  void return_to(const Snapshot& target) noexcept;

  Dict& dict_;
  IntegerMap<uint64_t, TypeId> copies_;
  std::vector<CopyChange> copy_changes_;
  std::vector<Snapshot> snapshots_;
  unsigned long last_number_ = 0;
  /// Where discard returns to. Its number is that of the youngest snapshot that survives.
  Snapshot update_;
};

} // namespace ctf
