#pragma once

#include "model/dict.h"

namespace ctf {

/// A copy of a dict that stands alone, under the same IDs, without what producers choose for
/// themselves. It is only for deciding which types are the same C type.
/// With `has_empty_forwards`, an enum without enumerators is one that was only declared.
DictRef comparable_copy(const Dict& dict, bool has_empty_forwards, bool flattens_arrays = false);

/// GCC qualifies both an array and its elements. This leads past such qualifiers of the array.
TypeId without_repeated_qualifiers(const Dict& dict, TypeId id);

} // namespace ctf
