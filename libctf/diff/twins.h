// Pairing the definitions of a name that a side has several of, where no use has paired them.
#pragma once

#include "diff/changes.h"

namespace ctf::diff {

/// The old side's, and the new side's.
using Rivals = std::array<std::vector<Type>, 2>;

/// Appends to `unpaired` those that have no counterpart.
void pair_twins(Subjects& subjects, ChangeFinder& finder, const Side::Name& name, Rivals& unpaired);

} // namespace ctf::diff
