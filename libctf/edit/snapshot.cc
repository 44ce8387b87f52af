#include "edit/snapshot.h"

namespace ctf {
namespace {

/// Snapshots younger than the target describe states that no longer exist.
void return_to(Editor& editor, const Editor::Snapshot& target) {
  std::vector<Editor::Snapshot>& snapshots = editor.history.snapshots;
  while (!snapshots.empty() && snapshots.back().number > target.number)
    snapshots.pop_back();
  editor.restore(target.mark);
  editor.dict().renew_identity();
  // GNU goes on writing the names of what was rolled back, once they have been written.
  if (!settings().gnu_compatible)
    editor.dict().strings.written = {};
}

} // namespace

ctf_snapshot_id_t take_snapshot(Editor& editor) {
  Editor::History& history = editor.history;
  history.snapshots.push_back({history.last_number + 1, editor.lasting_mark()});
  return {history.snapshots.back().mark.types, ++history.last_number};
}

Status roll_back(Editor& editor, ctf_snapshot_id_t id) {
  if (id.dtd_id < editor.dict().stored_types)
    return Error{ECTF_RDONLY};
  Editor::History& history = editor.history;
  const auto found =
      std::ranges::lower_bound(history.snapshots, id.snapshot_id, {}, &Editor::Snapshot::number);
  if (found == history.snapshots.end() || found->number != id.snapshot_id ||
      found->mark.types != id.dtd_id)
    return Error{ECTF_OVERROLLBACK};
  const Editor::Snapshot target = *found;
  if (history.update && history.update->number >= target.number)
    history.update = target;
  return_to(editor, target);
  return Done{};
}

void mark_update(Editor& editor) {
  editor.history.update = {editor.history.last_number, editor.lasting_mark()};
}

void discard(Editor& editor) {
  const Editor::Mark beginning{editor.dict().stored_types, {}, 0, 0, 0, 0};
  return_to(editor, editor.history.update.value_or(Editor::Snapshot{0, beginning}));
}

} // namespace ctf
