// ctftool: inspects, compares, links and converts types through the libraries' public interfaces.
#include "command_line.h"
#include "report.h"

#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <stdexcept>

namespace ctftool {
namespace {

constexpr int exit_usage = 2;

/// Sets the status for trouble as soon as the command is known.
int run_command_line(int argc, char** argv, int& trouble) {
  Invocation invocation;
  if (!succeeds([&] { invocation = parse_command_line(argc, argv); })) {
    fputs("Try 'ctftool --help'.\n", stderr);
    return exit_usage;
  }
  if (const Command* command = invocation.options.command)
    trouble = command->status_for_trouble();
  try {
    return invocation.run(invocation.options) ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const Reported&) {
    return trouble;
  }
}

bool finish_standard_output() {
  errno = 0;
  if (fflush(stdout) == 0 && !ferror(stdout))
    return true;
  report_error("standard output", "%s", errno ? strerror(errno) : "write error");
  return false;
}

} // namespace
} // namespace ctftool

int main(int argc, char** argv) {
  setlocale(LC_CTYPE, "");
  // A file size limit must fail the write, so that the temporary file is removed.
  signal(SIGXFSZ, SIG_IGN);

  int trouble = EXIT_FAILURE;
  try {
    const int status = ctftool::run_command_line(argc, argv, trouble);
    return ctftool::finish_standard_output() ? status : trouble;
  } catch (const std::bad_alloc&) {
    ctftool::report_out_of_memory();
  } catch (const std::length_error&) { // More than a 32-bit address space holds.
    ctftool::report_out_of_memory();
  }
  return trouble;
}
