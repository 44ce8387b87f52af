// --help and --version, which take the place of the command.
#pragma once

#include "commands.h"

namespace tools {

Action run_help, run_version;

} // namespace tools
