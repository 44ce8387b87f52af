// JSON for the commands whose result is a verdict, with the messages on standard error.
#pragma once

#include "json.h"
#include "options.h"
#include "report.h"

#include <functional>

namespace tools {

/// Returns what `work` does, and false if that fails. With --json it then prints an object, to
/// which `describe` adds the command's own keys.
bool run_with_outcome(const Options& options, const std::function<bool()>& work,
                      const std::function<void(JsonObject&)>& describe);

} // namespace tools
