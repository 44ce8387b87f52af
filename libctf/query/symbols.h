// The types of symbols and variables. What a child lacks is sought in its parent.
#pragma once

#include "model/dict.h"

namespace ctf {

Result<TypeId> type_of_symbol(const Dict& dict, size_t symbol_index);
Result<TypeId> type_of_symbol(const Dict& dict, const HashedName& name);
Result<TypeId> type_of_variable(const Dict& dict, const HashedName& name);

/// Whether the dict's positional entries were surely made for that table.
bool follows_table(const Dict& dict, const SymbolTable& table);

} // namespace ctf
