/* Each allocation of a whole job fails in turn. The *_trials.c files do the same to single calls.
 */
#include "failing_malloc.h"
#include "jobs.h"

static void starve(void (*job)(int), int row) {
  prepare_jobs();
  fail_each_in_turn((fault_plan){job, row / 2, row % 2, is_lack_of_memory, live_blocks});
}

TEST_EACH(reading, 2 * READ_JOB_COUNT) { starve(read_job, row); }
TEST_EACH(building, 2 * BUILD_JOB_COUNT) { starve(build_job, row); }
TEST_EACH(linking, 2 * LINK_JOB_COUNT) { starve(link_job, row); }
TEST_EACH(writing, 2 * WRITE_JOB_COUNT) { starve(write_job, row); }
