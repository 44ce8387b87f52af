#pragma once

#include "model/dict.h"

namespace ctf {

using Matches = ByIndex<std::vector<TypeId>>;

/// For each type of `dict`, the ID of the same type in `parent`, or 0 if the parent lacks it.
/// Neither dict is a child.
Matches match_against(Dict& dict, Dict& parent);

} // namespace ctf
