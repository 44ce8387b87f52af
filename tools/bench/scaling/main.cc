// The worker of scripts/bench-scaling.
#include "files.h"

#include <algorithm>
#include <climits>
#include <cstdio>
#include <ctime>
#include <malloc.h>

namespace scaling {

void fail_at(const char* file, int line) {
  fprintf(stderr, "the call or check at %s:%d failed\n", file, line);
  exit(EXIT_FAILURE);
}

namespace {

Rows all_rows() {
  Rows all;
  for (const Rows& rows : {query_rows(), edit_rows(), file_rows(), link_rows()})
    all.insert(all.end(), rows.begin(), rows.end());
  return all;
}

double processor_seconds() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

/// The time for one run, in the best of several batches that each last some milliseconds.
double time_of(const Job& job) {
  constexpr int batches = 6;
  constexpr double shortest_batch = 0.003;
  constexpr double budget = 0.3;
  const double first_start = processor_seconds();
  double best = 1e9;
  for (int batch = 0; batch < batches && processor_seconds() - first_start < budget; ++batch) {
    const double start = processor_seconds();
    double spent = 0;
    int runs = 0;
    for (; spent < shortest_batch; ++runs) {
      job();
      spent = processor_seconds() - start;
    }
    best = std::min(best, spent / runs);
  }
  return best;
}

/// malloc would otherwise reuse a small job's memory, but fault in a large one's on every run.
void keep_freed_memory() {
#ifdef M_TRIM_THRESHOLD
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  mallopt(M_MMAP_MAX, 0);
#endif
}

int run(const std::vector<std::string>& words) {
  const Rows rows = all_rows();
  if (words.size() == 1 && words[0] == "list") {
    for (const Row& row : rows)
      printf("%s %s %s %d\n", row.name, row.family, row.dimension, row.n);
    return EXIT_SUCCESS;
  }
  const int n = words.size() == 3 ? atoi(words[2].c_str()) : 0;
  if (n > 0 && words[0] == "write") {
    write_inputs(words[1], n);
    return EXIT_SUCCESS;
  }
  for (const Row& row : rows)
    if (n > 0 && words[0] == "time" && words[1] == row.name) {
      keep_freed_memory();
      printf("%.9f\n", time_of(row.prepare(n)));
      return EXIT_SUCCESS;
    }
  fputs("Usage: scaling-worker list | time ROW N | write SHAPE N\n", stderr);
  return EXIT_FAILURE;
}

} // namespace
} // namespace scaling

int main(int argc, char** argv) { return scaling::run({argv + 1, argv + argc}); }
