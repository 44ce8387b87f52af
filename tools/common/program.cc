#include "program.h"

#include "report.h"

#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <new>
#include <stdexcept>

namespace tools {
namespace {

bool finish_standard_output() {
  errno = 0;
  if (fflush(stdout) == 0 && !ferror(stdout))
    return true;
  report_error("standard output", "%s", errno ? strerror(errno) : "write error");
  return false;
}

} // namespace

std::optional<int> run_program(const std::function<int()>& work) {
  setlocale(LC_CTYPE, "");
  // A file size limit must fail the write, so that the temporary file is removed.
  signal(SIGXFSZ, SIG_IGN);

  try {
    int status = 0;
    const bool has_ended = succeeds([&] { status = work(); });
    if (finish_standard_output() && has_ended)
      return status;
  } catch (const std::bad_alloc&) {
    report_out_of_memory();
  } catch (const std::length_error&) { // More than a 32-bit address space holds.
    report_out_of_memory();
  }
  return std::nullopt;
}

} // namespace tools
