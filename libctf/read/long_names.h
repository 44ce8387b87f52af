#pragma once

#include "model/dict.h"

namespace ctf {

/// Fails if the dict uses long names so often that they exceed a NameBudget.
void check_long_names(const Dict& dict);

} // namespace ctf
