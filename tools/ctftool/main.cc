// ctftool: inspects, compares, links and converts types through the libraries' public interfaces.
#include "command_line.h"
#include "program.h"
#include "report.h"

#include <cstdio>
#include <cstdlib>

namespace tools {
namespace {

/// Sets the status for trouble as soon as the command is known.
int run_command_line(int argc, char** argv, int& trouble) {
  Invocation invocation;
  if (!succeeds([&] { invocation = parse_command_line(argc, argv); })) {
    fputs("Try 'ctftool --help'.\n", stderr);
    return exit_usage;
  }
  if (const Command* command = invocation.options.command)
    trouble = command->status_for_trouble();
  return invocation.run(invocation.options) ? EXIT_SUCCESS : EXIT_FAILURE;
}

} // namespace
} // namespace tools

int main(int argc, char** argv) {
  tools::message_form = {.program = "ctftool", .late_warning_mark = "warning: "};
  int trouble = EXIT_FAILURE;
  const std::optional<int> status =
      tools::run_program([&] { return tools::run_command_line(argc, argv, trouble); });
  return status.value_or(trouble);
}
