// The faults that BTF's functions, variables, data sections and tags can have.
#pragma once

#include "input.h"

namespace tools {

/// Reports each fault, and returns whether there was none. Adds the annotations to count.
[[nodiscard]] bool check_annotations(const InputDict& dict, size_t& count);

} // namespace tools
