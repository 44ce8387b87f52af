#pragma once

#include "model/dict.h"

namespace ctf {

/// A copy of the dict whose own arrays nest outermost first, under `parent`. Every ID stands for
/// the C type that it did, so the rows that the arrays now need are new types at the end.
DictRef renested_copy(Dict& dict, Dict* parent);

/// Such a copy under the dict's own parent, or the dict itself if it needs none.
DictRef renested(Dict& dict);

} // namespace ctf
