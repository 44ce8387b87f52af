// The commands, each in the file of its name.
#pragma once

#include "options.h"

#include <array>

namespace ctftool {

/// Returns false if it went on after reporting an error. One that stops throws Reported.
using Action = bool(const Options& options);

Action run_show, run_dump, run_check, run_link, run_convert;

/// Bits, with which each option says where it applies.
enum CommandSet : unsigned {
  for_show = 1 << 0,
  for_dump = 1 << 1,
  for_check = 1 << 2,
  for_link = 1 << 3,
  for_convert = 1 << 4,
  for_writers = for_link | for_convert,
  for_all = ~0U,
};

enum class Operands { one_file, files, file_and_names };

struct Command {
  const char* name;
  CommandSet bit;
  Action* run;
  Operands operands;
  const char* synopsis;
  const char* summary;
};

inline constexpr std::array commands{
    Command{"show", for_show, run_show, Operands::file_and_names, "FILE NAME...",
            "print types, variables and functions as C, with offsets and holes"},
    Command{"dump", for_dump, run_dump, Operands::one_file, "FILE", "print everything"},
    Command{"check", for_check, run_check, Operands::files, "FILE...",
            "validate everything, and say what is wrong and where"},
    Command{"link", for_link, run_link, Operands::files, "-o OUT INPUT...",
            "deduplicate objects, libraries or dicts; @LIST names one a line"},
    Command{"convert", for_convert, run_convert, Operands::files, "-o OUT INPUT...",
            "rewrite a dict in another format or byte order, or merge several"},
};

} // namespace ctftool
