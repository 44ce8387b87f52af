// Where the DIE of a function or variable says that it is.
#pragma once

#include "die/die.h"

namespace ctf::dwarf {

/// Nothing for one without code. Of several ranges, compilers list the entry's first.
std::optional<Place> entry_of(const Die& function);

/// Nothing unless the whole of it lies at one fixed place.
std::optional<Place> storage_of(const Die& variable);

} // namespace ctf::dwarf
