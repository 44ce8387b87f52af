// Many dicts as one. Equal types are one, differing types of a name stand side by side, and every
// reference leads to exactly the type that its source had.
#pragma once

#include "model/dict.h"

namespace ctf {

/// The parents of the sources are merged too. The result uses nothing of the sources.
DictRef merge(std::span<Dict* const> sources);

bool is_merged(const Dict& dict);

/// The CU name of the input that a merged dict's binding came from, if its name has several types.
/// Otherwise null. `position` is among the dict's added bindings.
const char* unit_of_binding(const Dict& merged, BindingKind kind, size_t position);

/// What a type of one of the sources has become.
Result<TypeId> merged_type(const Dict& merged, const Dict& source, TypeId id);

} // namespace ctf
