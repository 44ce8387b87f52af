// --help and --version, which take the place of the command.
#pragma once

#include "commands.h"

namespace ctftool {

Action run_help, run_version;

} // namespace ctftool
