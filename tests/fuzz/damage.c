/* Usage: damage FIRST COUNT SEED_FILE...
   Runs COUNT files, each a seed file with one to four words damaged. A file depends only on its
   number and the seed files, so a failure can be run again alone. If DAMAGE_COPY is a path, each
   file is written there first. */
#include "exercise.h"
#include "targets.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char current[512];

static void name_the_file(int signal_number) {
  if (write(STDERR_FILENO, current, strlen(current)) < 0)
    _exit(EXIT_FAILURE);
  signal(signal_number, SIG_DFL);
  raise(signal_number);
}

/* Has the sanitizers end by a signal too. */
const char* __asan_default_options(void) { return "abort_on_error=1"; }
const char* __ubsan_default_options(void) { return "abort_on_error=1:halt_on_error=1"; }

static uint32_t next_random(uint64_t* state) {
  *state = *state * UINT64_C(6364136223846793005) + 1;
  const uint64_t mixed = (*state ^ *state >> 29) * UINT64_C(0x9e3779b97f4a7c15);
  return mixed >> 32;
}

static uint32_t damaged(uint32_t word, uint64_t* random) {
  const uint32_t number = next_random(random);
  const uint32_t bit = UINT32_C(1) << number % 32;
  const uint32_t values[] = {0,       UINT32_MAX, number,     number % 64, bit,
                             bit - 1, word ^ bit, word ^ bit, word + 4,    word + number % 9 - 4};
  return values[next_random(random) % (sizeof values / sizeof *values)];
}

static void damage(span file, uint64_t random) {
  const size_t words = (file.size - CHOICE_BYTES) / 4;
  for (unsigned left = 1 + next_random(&random) % 4; left > 0 && words > 0; left--) {
    unsigned char* place = file.data + next_random(&random) % words * 4;
    uint32_t word = 0;
    memcpy(&word, place, sizeof word);
    word = damaged(word, &random);
    memcpy(place, &word, sizeof word);
  }
  /* Any job, but the symbol table keeps its layout. */
  const unsigned kept = (NARROW_SYMBOLS | BIG_ENDIAN_SYMBOLS) >> 8;
  unsigned char* choices = file.data + file.size - CHOICE_BYTES;
  choices[0] = next_random(&random);
  choices[1] = (choices[1] & kept) | (next_random(&random) & ~kept);
}

static void save(span file, const char* path) {
  FILE* copy = fopen(path, "wb");
  require(copy != NULL && fwrite(file.data, 1, file.size, copy) == file.size && fclose(copy) == 0,
          "the copy can be written");
}

int main(int argc, char** argv) {
  if (argc < 4) {
    fprintf(stderr, "usage: damage FIRST COUNT SEED_FILE...\n");
    return EXIT_FAILURE;
  }
  const unsigned long first = strtoul(argv[1], NULL, 10);
  const unsigned long count = strtoul(argv[2], NULL, 10);
  const char* copy_path = getenv("DAMAGE_COPY");
  signal(SIGABRT, name_the_file);
  signal(SIGALRM, name_the_file);
  /* A sanitizer's own handler says more. */
  struct sigaction earlier;
  if (sigaction(SIGSEGV, NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL)
    signal(SIGSEGV, name_the_file);

  unsigned long opened = 0;
  for (unsigned long number = first; number < first + count; number++) {
    const char* path = argv[3 + number % (argc - 3)];
    snprintf(current, sizeof current, "damaged file %lu, from %s, failed\n", number, path);
    const span file = read_input(path);
    require(file.size >= CHOICE_BYTES, "a seed ends with its choices");
    damage(file, number);
    if (copy_path != NULL)
      save(file, copy_path);
    alarm(HANG_SECONDS);
    opened += run_target(target_for(path), file.data, file.size) > 0;
    free(file.data);
  }
  alarm(0);
  printf("%lu damaged files, of which %lu opened\n", count, opened);
  /* A long run that is all refusals, or has none, is not testing what it should. */
  return count < 100 || (opened > count / 10 && opened < count) ? EXIT_SUCCESS : EXIT_FAILURE;
}
