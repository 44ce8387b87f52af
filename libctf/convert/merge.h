// Many dicts as one. Equal types are one, differing types of a name stand side by side, and every
// reference leads to exactly the type that its source had.
#pragma once

#include "query/symbol_match.h"

namespace ctf {

/// The parents of the sources are merged too. The result uses nothing of the sources.
DictRef merge(std::span<Dict* const> sources);

bool is_merged(const Dict& dict);

/// Whether a caller has added symbols or variables to the dict, or to a source of its merge.
bool has_callers_bindings(const Dict& dict);

/// The symbols of all its sources, each with its file, and those that have been added since.
std::vector<Claim> claims_of_merged(const Dict& merged, bool takes_variables);

/// What a type of one of the sources has become.
Result<TypeId> merged_type(const Dict& merged, const Dict& source, TypeId id);

} // namespace ctf
