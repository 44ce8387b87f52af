/* Runs a job again and again, making a later call to the system fail each time. */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include "linking.h"

/* For a stand-in to ask whether it is its turn to fail. */
bool fault_is_due(void);
bool faults_are_lasting(void);

/* For a test that takes the turns itself. Only calls made between resume and pause count, and after
   `spared` of them one fails or, if lasting, all until the pause. That says whether any did. */
void schedule_fault(long spared, bool lasting);
void resume_faults(void);
bool pause_faults(void);

typedef struct {
  void (*job)(int row);
  int row;
  bool lasting;             /* Calls go on failing until the library reports it. */
  bool (*is_expected)(int); /* Says which codes may be reported. */
  long (*resources)(void);  /* Counts what must not leak. */
} fault_plan;

/* Every run must note the same answers as one without faults. */
void fail_each_in_turn(fault_plan plan);

/* Ends the faults of this run. Fails the test unless one of them explains the code. */
void excuse(int code, const char* call);
void require(bool condition, const char* text);

/* A call that fails must work when it is repeated. */
#define UNTIL(succeeded, code)                                                                     \
  while (!(succeeded))                                                                             \
  excuse(code, #succeeded)
#define REQUIRE(condition) require(condition, #condition)

void note_bytes(const void* data, size_t size);
void note_number(uint64_t number);
void note_text(const char* text);

#endif
