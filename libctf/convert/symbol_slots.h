#pragma once

#include "write/serialize.h"

namespace ctf {

/// An unindexed section of the dict's data or function symbols, in the order of `symbols`.
/// With `takes_variables`, a data symbol without a type takes that of the variable of its name.
SymbolSection slots_in_order(const Dict& dict, BindingKind kind, const SymbolTable& symbols,
                             bool takes_variables);

} // namespace ctf
