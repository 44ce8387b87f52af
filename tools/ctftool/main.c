// ctftool: inspects, checks, links and converts CTF through the library's public interface.
#include "commands.h"
#include "report.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static bool run(const struct options* options) {
  switch (options->command) {
  case SHOW:
    return run_show(options);
  case DUMP:
    return run_dump(options);
  case CHECK:
    return run_check(options);
  case LINK:
    return run_link(options);
  case CONVERT:
    return run_convert(options);
  }
  return false;
}

static bool finish_standard_output(void) {
  errno = 0;
  if (fflush(stdout) == 0 && !ferror(stdout))
    return true;
  return FAIL("standard output", "%s", errno ? strerror(errno) : "write error");
}

int main(int argc, char** argv) {
  setlocale(LC_CTYPE, "");
  // A file size limit must fail the write, so that the temporary file is removed.
  signal(SIGXFSZ, SIG_IGN);

  struct options options;
  int status = EXIT_SUCCESS;
  switch (options_parse(&options, argc, argv)) {
  case RUN:
    status = run(&options) ? EXIT_SUCCESS : EXIT_FAILURE;
    break;
  case PRINT_HELP:
    print_help();
    break;
  case PRINT_VERSION:
    puts("ctftool " CTFTOOL_VERSION);
    break;
  case BAD_USAGE:
    fputs("Try 'ctftool --help'.\n", stderr);
    status = EXIT_USAGE;
    break;
  }
  options_free(&options);
  return finish_standard_output() ? status : EXIT_FAILURE;
}
