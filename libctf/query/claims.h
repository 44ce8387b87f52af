// What dicts say of the symbols in their own symbol table.
#pragma once

#include "query/symbol_match.h"

namespace ctf {

/// It is built once, and a child shares its parent's if they have one table.
const SymbolIndex& symbol_index_of(const Dict& dict);

/// Whether the two were opened from one file, with its table.
bool share_symbol_table(const Dict& one, const Dict& other);

/// Matches the entries of dicts that share a table, such as an archive's, with its symbols.
/// With `takes_variables`, a variable that repeats no entry stands for a symbol of its name.
SymbolMatches match_own_symbols(std::span<const Dict* const> dicts, bool takes_variables = false);

/// The same for the name of one symbol.
SymbolMatches match_one_name(std::span<const Dict* const> dicts, size_t symbol);

/// The entries of such dicts, with all that the table tells of each, if there is one. A weak alias
/// gains an entry, and an entry for several local symbols is repeated.
std::vector<Claim> claims_of(std::span<const Dict* const> dicts, bool takes_variables = false);

/// Appends those that stand in for symbols without entries.
void add_claims_of_variables(const Dict& dict, std::vector<Claim>& claims);

} // namespace ctf
