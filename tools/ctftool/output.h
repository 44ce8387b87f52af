// Writing a result whole or not at all.
#pragma once

#include "options.h"
#include "target_file.h"

#include <functional>
#include <optional>

namespace tools {

struct Written {
  const char* format;
  /// Of the dict or archive alone.
  size_t size;
};

/// Runs a command that writes, and prints what --json asks for.
bool run_writer(const Options& options, const std::function<Written()>& write);

/// Writes the file at path, or standard output for "-": the section's bytes alone or, given `into`,
/// a copy of that file which holds them and has its owner and mode.
Written write_output(const char* path, const CtfSection& section,
                     const std::optional<TargetFile>& into);

} // namespace tools
