#pragma once

#include "model/dict.h"

namespace ctf {

/// For each type of `dict`, the ID of the same type in `parent`, or 0 if the parent lacks it.
/// Neither dict is a child.
std::vector<TypeId> match_against(Dict& dict, Dict& parent);

} // namespace ctf
