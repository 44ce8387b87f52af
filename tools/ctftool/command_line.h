// From the words of the command line to a command and its options.
#pragma once

#include "commands.h"

namespace ctftool {

struct Invocation {
  Action* run = nullptr;
  Options options;
};

/// Fails on bad usage. The result points into argv.
Invocation parse_command_line(int argc, char** argv);

} // namespace ctftool
