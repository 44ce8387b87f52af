// From the words of the command line to a command and its options.
#pragma once

#include "commands.h"
#include "formats.h"

namespace tools {

struct Invocation {
  Action* run = nullptr;
  Options options;
};

/// Fails on bad usage. The result points into argv.
Invocation parse_command_line(int argc, char** argv);

/// Fails if an option asks what the format that is to be written cannot do.
void require_options_suit(const Format& format, const Options& options);

} // namespace tools
