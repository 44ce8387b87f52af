#pragma once

#include "model/dict.h"

namespace ctf {

/// Fails if the dict uses long names so often that they exceed a NameBudget.
void check_long_names(const Dict& dict);
/// The same with one limit for all, which may share their strings.
void check_long_names(std::span<const DictRef> dicts);

} // namespace ctf
