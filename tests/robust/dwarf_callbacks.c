/* Leaving the callback of a conversion by an exception or by longjmp. */
#include <setjmp.h>

#include "dwarf_calls.h"
#include "throwing.h"

/* longjmp skips destructors, so it may leak. */
__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);

enum { JUMP = THROW_KIND_COUNT, WAY_COUNT };

static int way, calls, last_call;
static jmp_buf target;
static const char* path;

static int leave(uint64_t done, uint64_t total, void* arg) {
  (void)done, (void)total, (void)arg;
  if (++calls != last_call)
    return 0;
  if (way == JUMP)
    longjmp(target, 1);
  throw_kind(way);
  return 0;
}

static void convert(void) {
  calls = 0;
  const ctf_dwarf_options_t options = {.size = sizeof options, .progress = leave};
  ctf_close(ctf_dwarf_open(path, &options, NULL));
}

static bool jumps_out(void) {
  if (setjmp(target) != 0)
    return true;
  convert();
  return false;
}

TEST_EACH(control_reaches_the_caller_from_any_call, WAY_COUNT) {
  way = row;
  path = scratch_file(raw_dwarf_finish(dwarf_program(3, 1)));
  convert();
  ck_assert_int_gt(calls, 0);
  for (last_call = calls; last_call > 0; last_call--) {
    if (way == JUMP) {
      if (__lsan_disable != NULL)
        __lsan_disable();
      ck_assert(jumps_out());
      if (__lsan_enable != NULL)
        __lsan_enable();
    } else {
      ck_assert_int_eq(kind_thrown_by(convert), way);
    }
    ck_assert_int_eq(calls, last_call);
  }
  ctf_dict_t* dict = dict_of(convert_path(path, CTF_DWARF_MERGED));
  assert_size(dict, "struct shared", 4);
}
