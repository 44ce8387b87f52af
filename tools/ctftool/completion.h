// --generate-completion, which takes the place of the command.
#pragma once

#include "commands.h"

namespace tools {

/// Prints a script for Options::shell, made from the tables of commands and options.
Action run_completion;

} // namespace tools
