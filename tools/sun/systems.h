// All that differs between the systems' commands.
#pragma once

#include "report.h"

#include <span>

namespace tools {

/// What an option asks for, whichever letter it has.
enum class Meaning {
  label,
  label_variable,
  output,
  keeps_debug,
  uses_dynsym,
  verbose,
  threads,
  /// These two are accepted and do nothing. The second takes a number, which is checked.
  nothing,
  tuning,

  ignores_other_sources,
  forces,
  cuts_enums,
  keeps_input,
  allows_missing,
  missing_list,
  fixes_cpu,

  parent,
  parent_label,
  appends,
  copies,
  requires_ctf,

  shows_header,
  shows_labels,
  shows_objects,
  shows_functions,
  shows_types,
  shows_strings,
  shows_statistics,
  shows_source,
};

struct Option {
  char letter;
  Meaning meaning;
  /// Null if it takes none.
  const char* argument;
  const char* help;
};

/// A command's options, in parts that systems share.
struct Syntax {
  std::span<const Option> common;
  std::span<const Option> family;
  std::span<const Option> own{};
};

enum class Deletion {
  never,
  /// If no output is named.
  without_output,
  /// If no output is named, or that is the input.
  in_place,
};

/// How ctfconvert decides that a file has something to convert.
enum class SourceRule {
  /// It must be made from C, and each of its C files needs DWARF.
  each_c_file,
  /// It needs DWARF if it has symbols.
  any_symbols,
  /// It needs DWARF if it has symbols, and is made from C.
  symbols_from_c,
};

enum class DumpStyle { classic, illumos };

/// What the BSDs, with Sun's original commands, have in common, or illumos with its rewrite.
struct Family {
  MessageForm messages;
  /// What holds without an option.
  std::span<const Meaning> implied;
  /// The label that an unset variable gives. If there is one, a label is required.
  const char* placeholder_label;
  /// CTF_EXT_WRITE_ values.
  size_t write_flags;
  bool compresses_objects;
  bool sorts_inputs;
  bool needs_readable_parent;
  bool requires_cpu_pad;
  /// Whether the variables of the original commands have their effects.
  bool reads_environment;
  /// Whether an interrupt is a failure like any other.
  bool catches_signals;
  DumpStyle dump_style;
};

struct System {
  const Family& family;
  /// A CTF_EXT_FORMAT_ value.
  int format;
  Syntax convert;
  Syntax merge;
  Syntax dump;
  SourceRule source_rule;
  /// The exit status after the error that there is nothing to convert or merge.
  int status_for_nothing;
  /// When a failure costs ctfconvert its input. Unless never, it costs ctfmerge its target.
  Deletion deletion;
};

} // namespace tools
