#include "failure.h"

#include "paths.h"
#include "report.h"

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <tuple>
#include <unistd.h>

namespace tools {
namespace {

FailurePlan armed;

/// The library holds signals back while it has a temporary file, so none is left behind.
void fail_on_signal(int) {
  for (const char* part :
       {message_form.error_lead, message_form.program, ": caught a signal, and gave up\n"})
    std::ignore = write(STDERR_FILENO, part, strlen(part));
  finish_failure();
  _exit(EXIT_FAILURE);
}

} // namespace

void arm_failure(const FailurePlan& plan) {
  armed = plan;
  if (plan.catches_signals)
    for (const int number : {SIGINT, SIGQUIT, SIGTERM})
      // A job in the background starts with some ignored.
      if (struct sigaction old{};
          sigaction(number, nullptr, &old) == 0 && old.sa_handler != SIG_IGN)
        signal(number, fail_on_signal);
}

void finish_failure() {
  // Make has made no device, such as /dev/null.
  if (armed.doomed && is_regular_file(armed.doomed))
    unlink(armed.doomed);
  if (armed.aborts)
    abort();
}

} // namespace tools
