#include "faults.h"

/* Check allocates and writes, so nothing here asserts while faults are armed. */
static bool armed, fired;
static long countdown;
static uint64_t digest;
static fault_plan current;
static long turn, reported;

bool fault_is_due(void) {
  if (!armed || __atomic_fetch_sub(&countdown, 1, __ATOMIC_RELAXED) > 0)
    return false;
  fired = true;
  armed = current.lasting;
  return true;
}

bool faults_are_lasting(void) { return current.lasting; }

static bool fired_earlier;

void schedule_fault(long spared, bool lasting) {
  countdown = spared;
  current.lasting = lasting;
  fired_earlier = false;
}

void resume_faults(void) {
  fired = false;
  armed = !fired_earlier;
}

bool pause_faults(void) {
  armed = false;
  fired_earlier |= fired;
  return fired;
}

static bool excused;

void excuse(int code, const char* call) {
  armed = false;
  if (!fired || excused || !current.is_expected(code))
    ck_abort_msg("fault %ld: %s gave \"%s\"%s", turn, call, ctf_errmsg(code),
                 excused ? " when repeated" : "");
  excused = true;
  reported++;
}

void require(bool condition, const char* text) {
  if (condition)
    return;
  armed = false;
  ck_abort_msg("fault %ld: %s is false", turn, text);
}

void note_bytes(const void* data, size_t size) {
  for (size_t i = 0; i < size; i++)
    digest = (digest ^ ((const unsigned char*)data)[i]) * UINT64_C(0x100000001b3);
}

void note_number(uint64_t number) { note_bytes(&number, sizeof number); }

void note_text(const char* text) { note_bytes(text, strlen(text) + 1); }

static uint64_t run(bool with_faults) {
  digest = 1;
  countdown = turn;
  fired = excused = false;
  armed = with_faults;
  current.job(current.row);
  armed = false;
  ctf_next_t* next = NULL;
  for (char* text; (text = ctf_errwarning_next(NULL, &next, NULL, NULL)) != NULL;)
    free(text);
  return digest;
}

void fail_each_in_turn(fault_plan plan) {
  current = plan;
  reported = 0;
  turn = -1;
  const uint64_t expected = run(false);
  for (turn = 0; turn == 0 || fired; turn++) {
    const long before = plan.resources();
    const uint64_t answers = run(true);
    const long leaked = plan.resources() - before;
    if (answers != expected)
      ck_abort_msg("fault %ld changed the answers, %s", turn, excused ? "reported" : "silently");
    if (leaked != 0)
      ck_abort_msg("fault %ld leaked %ld", turn, leaked);
  }
  ck_assert_msg(reported > 0, "no fault reached the caller");
}
