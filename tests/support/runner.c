#include "runner.h"

#include <stdlib.h>
#include <string.h>

#include "scratch.h"

/* Only there to turn a hang into a failure; generous enough for emulators. */
enum { TIMEOUT_SECONDS = 300 };

static Suite* suite;

void runner_add(const TTest* test, int rows) {
  if (suite == NULL)
    suite = suite_create(test->file);
  TCase* tcase = tcase_create(test->name);
  tcase_add_checked_fixture(tcase, NULL, scratch_release);
  tcase_set_timeout(tcase, TIMEOUT_SECONDS);
  tcase_add_loop_test(tcase, test, 0, rows);
  suite_add_tcase(suite, tcase);
}

bool in_gnu_mode(void) {
  const char* mode = getenv("LIBCTF_COMPAT");
  return mode != NULL && strcmp(mode, "gnu") == 0;
}

int main(void) {
  SRunner* runner = srunner_create(suite);
  srunner_run_all(runner, CK_ENV);
  bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
  srunner_free(runner);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
