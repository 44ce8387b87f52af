// What the inputs' symbol tables tell of their symbols.
#pragma once

#include "dedup/classes.h"

namespace ctf {

/// Gives claims to the inputs that have a table, or to all. Those of one table are matched
/// together.
void find_claims(std::span<Input> inputs, const ClassRules& rules, unsigned workers);

std::vector<Binding> entries_of(const Input& input, BindingKind kind);

} // namespace ctf
