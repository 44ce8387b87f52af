#pragma once

#include "survey/selection.h"

namespace ctf::survey {

/// For each of `dicts`, which the selection has, a copy with only what that selects and reaches.
/// The copies are fit to be merged or linked, and for nothing else.
std::vector<DictRef> reduce(Selection& selection, std::span<Dict* const> dicts);

} // namespace ctf::survey
