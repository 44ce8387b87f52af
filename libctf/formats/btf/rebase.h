#pragma once

#include "model/dict.h"

namespace ctf::btf {

/// For each ID of a module's distilled base, the type in `base` that it outlines. They are matched
/// by name and kind. Sizes must agree too, except for a struct or union that the module only points
/// to, and of whose name the base has just one. No match, or two, is a Failure. `module`
/// has been read against the outline.
std::vector<TypeId> rebase(const DictParts& module, const Dict& outline, const Dict& base);

} // namespace ctf::btf
