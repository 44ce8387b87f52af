/* libFuzzer's entry point. FUZZ_TARGET names the target. */
#include "targets.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const unsigned char* data, size_t size) {
  static fuzz_target* target;
  if (target == NULL) {
    const char* name = getenv("FUZZ_TARGET");
    target = target_for(name != NULL ? name : "FUZZ_TARGET");
  }
  run_target(target, data, size);
  return 0;
}
