// A merged dict can have one name from several files, with several types. A symbol table says which
// file each local symbol is from, and a global one is from some other.
#pragma once

#include "model/dict.h"

namespace ctf {

/// The type of each of the table's symbols of that kind, by its index. Where it cannot be told it
/// is 0, and a warning is queued.
std::vector<TypeId> types_of_merged_symbols(const Dict& merged, BindingKind kind,
                                            const SymbolTable& symbols);

} // namespace ctf
