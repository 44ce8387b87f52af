#include "support/parallel.h"

#include "support/signals.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <vector>

namespace ctf {
namespace {

struct Job {
  size_t count;
  void (*task)(void*, unsigned, size_t);
  void* context;
  std::atomic<size_t> next = 0;
};

struct Worker {
  Job* job = nullptr;
  unsigned number = 0;
  pthread_t thread{};
  size_t failed_at = SIZE_MAX;
  std::exception_ptr failure;
};

void* work(void* argument) {
  Worker& worker = *static_cast<Worker*>(argument);
  Job& job = *worker.job;
  for (size_t index = job.next++; index < job.count; index = job.next++) {
    try {
      job.task(job.context, worker.number, index);
    } catch (...) {
      worker.failed_at = index;
      worker.failure = std::current_exception();
      job.next = job.count;
    }
  }
  return nullptr;
}

/// Returns how many workers there are, the caller included.
size_t start_threads(std::vector<Worker>& workers) {
  // The program's signal handlers do not expect to run on threads of ours.
  const BlockedSignals inherited;
  size_t started = 1;
  while (started < workers.size() &&
         pthread_create(&workers[started].thread, nullptr, work, &workers[started]) == 0)
    ++started;
  return started;
}

} // namespace

unsigned workers_for(size_t size, size_t grain) {
  size_t workers = size / grain;
  if (workers < 2)
    return 1;
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0)
    workers = std::min<size_t>(workers, CPU_COUNT(&cores));
  const char* text = std::getenv("LIBCTF_THREADS");
  if (const long cap = text ? std::strtol(text, nullptr, 10) : 0; cap > 0)
    workers = std::min<size_t>(workers, cap);
  // Beyond this, the serial passes and each worker's own tables outweigh the gain.
  constexpr size_t most = 32;
  return std::min(workers, most);
}

void run_parallel(size_t count, unsigned wanted, void (*task)(void*, unsigned, size_t),
                  void* context) {
  Job job{count, task, context};
  std::vector<Worker> workers(std::clamp<size_t>(count, 1, wanted));
  for (unsigned number = 0; number < workers.size(); ++number) {
    workers[number].job = &job;
    workers[number].number = number;
  }
  // Joining is a cancellation point, and the threads must not outlive this frame.
  int cancellation = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
  const size_t started = workers.size() > 1 ? start_threads(workers) : 1;
  work(workers.data());
  for (size_t number = 1; number < started; ++number)
    pthread_join(workers[number].thread, nullptr);
  pthread_setcancelstate(cancellation, nullptr);

  const Worker& first = *std::ranges::min_element(workers, {}, &Worker::failed_at);
  if (first.failure)
    std::rethrow_exception(first.failure);
}

} // namespace ctf
