// One run of a command: what its command line says, and how it ends.
#pragma once

#include "systems.h"

#include <map>
#include <vector>

namespace tools {

class Call;

struct SunCommand {
  const char* name;
  Syntax System::*syntax;
  /// What follows the name in the usage.
  const char* synopsis;
  /// Returns the exit status, or throws Reported.
  int (*work)(const Call& call);
};

class Call {
public:
  Call(const SunCommand& command, const System& system) : command_(command), system_(system) {}

  /// Returns the exit status.
  int run(int argc, char** argv);

  const System& system() const { return system_; }
  const Family& family() const { return system_.family; }
  const std::vector<const char*>& operands() const { return operands_; }

  bool has(Meaning meaning) const { return given_.contains(meaning); }
  /// That of the last such option, or null.
  const char* argument(Meaning meaning) const;
  std::span<const char* const> arguments(Meaning meaning) const;
  /// Null for none. It refuses the command line if the system requires one.
  const char* label() const;
  /// Whether the system knows this variable, and it is set.
  bool obeys(const char* variable) const;

  /// Ends the command with the usage, and a status of 2.
  [[noreturn]] void refuse(const char* problem) const;
  /// From now on, a failure deletes this file, so that make does the step again.
  void doom(const char* path) const;
  /// Ends the command, once it has reported that there is nothing to convert or merge.
  [[noreturn]] void fail_for_nothing() const;

private:
  std::vector<Option> options() const;
  void read_command_line(int argc, char** argv);
  void take(const Option& option, const char* argument);

  const SunCommand& command_;
  const System& system_;
  std::map<Meaning, std::vector<const char*>> given_;
  std::vector<const char*> operands_;
};

} // namespace tools
