/* Tests register themselves, so none can be written and then left out of a list.
   CK_RUN_CASE=name runs one of them. */
#ifndef TESTS_RUNNER_H
#define TESTS_RUNNER_H

#include <check.h>
#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Defines a test that runs `count` times, with `row` counting from 0. */
#define TEST_EACH(name, count)                                                                     \
  static void name(int row);                                                                       \
  __attribute__((constructor)) static void register_##name(void) {                                 \
    static const TTest test = {#name, name, __FILE__, __LINE__};                                   \
    runner_add(&test, (int)(count));                                                               \
  }                                                                                                \
  static void name(int row __attribute__((unused)))

#define TEST(name) TEST_EACH(name, 1)

void runner_add(const TTest* test, int rows);

/* Whether this process asks the library for GNU's numbers. */
bool in_gnu_mode(void);

#endif
