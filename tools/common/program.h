// What every command does around its work.
#pragma once

#include <functional>
#include <optional>

namespace tools {

inline constexpr int exit_usage = 2;

/// Returns the status that `work` gives. Returns nothing, after a message, if it has failed, memory
/// has run out or standard output could not be written.
std::optional<int> run_program(const std::function<int()>& work);

} // namespace tools
