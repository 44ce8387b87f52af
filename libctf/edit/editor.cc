#include "edit/editor.h"

namespace ctf {
namespace {

uint64_t copy_key(Type source) {
  return uint64_t{source.owner->identity()} << 32 | source.index.value;
}

} // namespace

TypeId Editor::copy_of(Type source) const { return copies_.find(copy_key(source)); }

void Editor::remember_copy(Type source, TypeId copy) {
  TypeId& held = copies_[copy_key(source)];
  copy_changes_.push_back({copy_key(source), held});
  held = copy;
}

void Editor::forget_copies(const Mark& since) noexcept {
  for (; copy_changes_.size() > since.copies; copy_changes_.pop_back())
    copies_.existing(copy_changes_.back().key) = copy_changes_.back().old_value;
}

/// Snapshots younger than the target describe states that no longer exist.
void Editor::return_to(const Snapshot& target) noexcept {
  while (!snapshots_.empty() && snapshots_.back().number > target.number)
    snapshots_.pop_back();
  forget_copies(target.mark);
  dict_.roll_back(target.mark.dict);
}

ctf_snapshot_id_t Editor::take_snapshot() {
  snapshots_.push_back({last_number_ + 1, lasting_mark()});
  return {dict_.types().size(), ++last_number_};
}

Status Editor::roll_back(ctf_snapshot_id_t id) {
  if (id.dtd_id < dict_.types().stored_count())
    return Error{ECTF_RDONLY};
  const auto found = std::ranges::lower_bound(snapshots_, id.snapshot_id, {}, &Snapshot::number);
  if (found == snapshots_.end() || found->number != id.snapshot_id ||
      found->mark.dict.types.types != id.dtd_id)
    return Error{ECTF_OVERROLLBACK};
  const Snapshot target = *found;
  if (update_.number >= target.number)
    update_ = target;
  return_to(target);
  return Done{};
}

void Editor::mark_update() { update_ = {last_number_, lasting_mark()}; }

void Editor::forget_history() noexcept {
  copy_changes_.clear();
  snapshots_.clear();
  mark_update();
}

} // namespace ctf
