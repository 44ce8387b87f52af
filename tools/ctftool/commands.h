// The commands, each in the file of its name.
#pragma once

#include "options.h"

#include <array>

namespace tools {

/// Returns false if it went on after reporting an error, or if diff has found a difference. One
/// that stops throws Reported.
using Action = bool(const Options& options);

Action run_show, run_list, run_header, run_diff, run_print, run_dump, run_check, run_link,
    run_convert;

/// Bits, with which each option says where it applies.
enum CommandSet : unsigned {
  for_show = 1 << 0,
  for_list = 1 << 1,
  for_header = 1 << 2,
  for_diff = 1 << 3,
  for_print = 1 << 4,
  for_dump = 1 << 5,
  for_check = 1 << 6,
  for_link = 1 << 7,
  for_convert = 1 << 8,
  for_writers = for_link | for_convert,
  /// These can do without the parent of a child.
  for_viewers = for_show | for_list | for_header | for_print | for_dump,
  for_all = 2 * for_convert - 1,
};

struct Command {
  const char* name;
  CommandSet bit;
  Action* run;
  /// What to ask for if that operand is missing, up to a null.
  std::array<const char*, 3> needs;
  /// What it takes in all, unless it takes any number of operands.
  const char* takes;
  const char* synopsis;
  const char* summary;
  const char* explanation;
  const char* examples;

  int status_for_trouble() const { return bit == for_diff ? 2 : 1; }
};

extern const std::array<Command, 9> commands;

} // namespace tools
