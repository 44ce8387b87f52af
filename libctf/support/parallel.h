#pragma once

#include <cstddef>

namespace ctf {

/// How many threads a job deserves: one for each `grain` of its `size`, within the cores that
/// this process may use and LIBCTF_THREADS.
unsigned workers_for(size_t size, size_t grain);

void run_parallel(size_t count, unsigned workers, void (*task)(void*, unsigned, size_t),
                  void* context);

/// Calls `task(worker, index)` for each index below `count`. The caller is worker 0, and does
/// the work of any thread that cannot be started. Each worker sees its indexes in ascending
/// order. If tasks throw, the exception of the lowest index is rethrown.
/// Hold no Mutex around it: a fork would wait for that, and the workers for the fork.
template <class Task> void parallel_for(size_t count, unsigned workers, Task task) {
  run_parallel(
      count, workers,
      [](void* context, unsigned worker, size_t index) {
        (*static_cast<Task*>(context))(worker, index);
      },
      &task);
}

template <class First, class Second>
void side_by_side(unsigned workers, First first, Second second) {
  parallel_for(2, workers, [&](unsigned, size_t task) { task == 0 ? first() : second(); });
}

} // namespace ctf
