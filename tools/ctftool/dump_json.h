// A file's contents as JSON, in the form that the manual page describes.
#pragma once

#include "input.h"

namespace tools {

/// Reports failure. The output is well formed even then.
[[nodiscard]] bool dump_json(const Input& input);

} // namespace tools
