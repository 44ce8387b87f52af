#pragma once

#include "diff/changes.h"

namespace ctf::diff {

/// Adds a subject for each function and variable that both sides have, or that only one has when
/// the other would have recorded it. Returns whether either side has any symbol.
bool compare_symbols(Subjects& subjects, ChangeFinder& finder, std::vector<SubjectId>& selected);

} // namespace ctf::diff
