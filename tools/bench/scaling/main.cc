// The worker of scripts/bench-scaling.
#include "files.h"

#include <algorithm>
#include <climits>
#include <cstdio>
#include <ctime>
#include <malloc.h>
#include <random>

namespace scaling {

void fail_at(const char* file, int line) {
  fprintf(stderr, "the call or check at %s:%d failed\n", file, line);
  exit(EXIT_FAILURE);
}

#ifndef HAS_DWARF
Rows dwarf_rows() { return {}; }
#endif

namespace {

Rows all_rows() {
  Rows all;
  for (const Rows& rows : {query_rows(), edit_rows(), file_rows(), link_rows(), btf_rows(),
                           combine_rows(), survey_rows(), dwarf_rows()})
    all.insert(all.end(), rows.begin(), rows.end());
  return all;
}

double processor_seconds() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

/// A small job that is repeated would otherwise find its data in the core's caches and its branches
/// learnt by heart, which a large one cannot.
void clear_caches_and_predictor() {
  constexpr size_t cache_line = 64;
  constexpr size_t beyond_the_core = size_t{8} << 20;
  static std::vector<char> memory(beyond_the_core);
  static std::minstd_rand random;
  volatile char* const bytes = memory.data();
  for (size_t at = 0; at < beyond_the_core; at += cache_line)
    if (random() >> 8 & 1)
      bytes[at] = 1;
    else
      std::ignore = static_cast<char>(bytes[at]);
}

/// The best of several runs.
double time_of(const Job& job, int most_runs) {
  constexpr int fewest_runs = 3;
  constexpr double enough_seconds = 0.1;
  double best = 1e9;
  double total = 0;
  for (int run = 0; run < most_runs && total < (run < fewest_runs ? 10 : 1) * enough_seconds;
       ++run) {
    clear_caches_and_predictor();
    const double start = processor_seconds();
    job();
    const double seconds = processor_seconds() - start;
    best = std::min(best, seconds);
    total += seconds;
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
      printf("%s %s %s %d\n", row.name.c_str(), row.family, row.dimension, row.n);
    return EXIT_SUCCESS;
  }
  const int n = words.size() == 3 ? atoi(words[2].c_str()) : 0;
  if (n > 0 && words[0] == "write") {
    write_inputs(words[1], n);
    return EXIT_SUCCESS;
  }
  for (const Row& row : rows)
    if (n > 0 && (words[0] == "time" || words[0] == "once") && words[1] == row.name) {
      keep_freed_memory();
      printf("%.9f\n", time_of(row.prepare(n), words[0] == "once" ? 1 : 16));
      return EXIT_SUCCESS;
    }
  fputs("Usage: scaling-worker list | time ROW N | once ROW N | write SHAPE N\n", stderr);
  return EXIT_FAILURE;
}

} // namespace
} // namespace scaling

int main(int argc, char** argv) { return scaling::run({argv + 1, argv + argc}); }
