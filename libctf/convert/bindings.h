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

/// Leaves each name that `symbols` has one entry for each of its symbols whose type is known, so
/// that readers can count them. With `for_globals`, a global's name has no entry but its own.
void keep_unambiguous(const Dict& dict, const SymbolTable& symbols, bool for_globals,
                      WrittenBindings& bindings);

} // namespace ctf
