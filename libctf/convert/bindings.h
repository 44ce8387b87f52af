// A dict's symbols and variables in the forms that lowerings choose from, still under its own IDs.
#pragma once

#include "write/write.h"

namespace ctf {

/// All of them, sorted by name. Positional entries whose names are not known stay as they are.
WrittenBindings named_bindings(const Dict& dict);

/// Positional entries as they are stored.
SymbolEntries stored_entries(const Bindings& bindings);

/// Positional entries for the dict's data or function symbols, in the order of `symbols`.
/// With `takes_variables`, a data symbol without a type takes that of the variable of its name.
SymbolEntries entries_in_order(const Dict& dict, BindingKind kind, const SymbolTable& symbols,
                               bool takes_variables);

} // namespace ctf
