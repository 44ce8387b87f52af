// The points that a caller can return a dict to.
#pragma once

#include "edit/editor.h"

namespace ctf {

ctf_snapshot_id_t take_snapshot(Editor& editor);
Status roll_back(Editor& editor, ctf_snapshot_id_t id);

void mark_update(Editor& editor);
/// Returns to the last update, or else to the dict as it was created or opened.
void discard(Editor& editor);

} // namespace ctf
