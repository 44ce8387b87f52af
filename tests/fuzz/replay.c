/* Usage: replay FILE...
   Runs each file through the target that its name starts with: as it is, and then with every job.
 */
#include "exercise.h"
#include "targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char** argv) {
  for (int i = 1; i < argc; i++) {
    const span file = read_input(argv[i]);
    require(file.size >= CHOICE_BYTES, "an input ends with its choices");
    printf("%s: ", argv[i]);
    fflush(stdout);
    unsigned reached = 0;
    unsigned char* choices = file.data + file.size - CHOICE_BYTES;
    for (int job = 0; job <= JOB_MASK; job++) {
      alarm(HANG_SECONDS);
      reached += run_target(target_for(argv[i]), file.data, file.size);
      *choices = (*choices & ~JOB_MASK) | ((*choices + 1) & JOB_MASK);
    }
    puts(reached > 0 ? "opened" : "refused");
    free(file.data);
  }
  return argc > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
