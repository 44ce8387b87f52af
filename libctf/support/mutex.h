// Locks that a child process never inherits held.
#pragma once

#include <pthread.h>

#include <atomic>
#include <mutex>

namespace ctf {

/// Between these calls, which nest, another thread's fork waits. The caller must not wait meanwhile
/// for a thread that has yet to make the first.
void hold_off_forks() noexcept;
void allow_forks() noexcept;

/// A fork waits until none is held, so the child finds them free and what they guard whole.
template <class Plain> class ForkSafe {
public:
  void lock() {
    hold_off_forks();
    plain_.lock();
  }
  void unlock() {
    plain_.unlock();
    allow_forks();
  }

private:
  Plain plain_;
};

class LastingMutex {
public:
  void lock() { pthread_mutex_lock(&mutex_); }
  void unlock() { pthread_mutex_unlock(&mutex_); }

private:
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
};

using Mutex = ForkSafe<std::mutex>;
/// For a static. libc++'s mutex has a destructor, and registering that takes a guard.
using StaticMutex = ForkSafe<LastingMutex>;
using RecursiveMutex = ForkSafe<std::recursive_mutex>;

/// In place of a local static's guard, which a child could inherit held.
class Once {
public:
  template <class Work> void run(Work work) noexcept {
    if (!is_done_.load(std::memory_order_acquire)) [[unlikely]]
      run_locked(work);
  }

private:
  template <class Work> [[gnu::noinline, gnu::cold]] void run_locked(Work work) noexcept {
    const std::lock_guard lock(mutex_);
    if (!is_done_)
      work();
    is_done_ = true;
  }

  std::atomic<bool> is_done_ = false;
  StaticMutex mutex_;
};
static_assert(std::is_trivially_destructible_v<Once>);

} // namespace ctf
