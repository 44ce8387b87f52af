// A dict's symbols and variables in the forms that lowerings choose from, still under its own IDs.
#pragma once

#include "write/write.h"

namespace ctf {

/// All of them, sorted by name. Positional entries whose names are not known stay as they are.
/// With `is_corrected`, what is known of the symbols adds and removes entries.
WrittenBindings named_bindings(const Dict& dict, bool is_corrected);

/// Positional entries as they are stored.
SymbolEntries stored_entries(const Bindings& bindings);

/// Makes the symbols' entries positional, in the order of `symbols`. With `takes_variables`, a
/// symbol without an entry can take the type of a variable.
void put_in_order(const Dict& dict, const SymbolTable& symbols, bool takes_variables,
                  WrittenBindings& bindings);

} // namespace ctf
