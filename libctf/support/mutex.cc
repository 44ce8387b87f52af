#include "support/mutex.h"

#include <pthread.h>

#include <atomic>

namespace ctf {
namespace {

// Holders of locks share the gate, and a fork takes it alone. It goes first, or busy threads could
// keep it waiting for ever.
constexpr pthread_rwlock_t open_gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
constinit pthread_rwlock_t gate = open_gate;

// A fork counts too. So the program's own fork handlers may call the library, and ours do no harm
// if two threads race to register them.
constinit thread_local unsigned gate_depth = 0;
constinit std::atomic<bool> has_fork_handlers = false;

void before_fork() {
  if (gate_depth++ == 0)
    pthread_rwlock_wrlock(&gate);
}

/// Unlocking would hand the gate to waiting threads, which the child does not have.
void after_fork_in_child() {
  if (--gate_depth == 0)
    gate = open_gate;
}

} // namespace

void hold_off_forks() noexcept {
  if (gate_depth++ > 0)
    return;
  if (!has_fork_handlers && pthread_atfork(before_fork, allow_forks, after_fork_in_child) == 0)
    has_fork_handlers = true;
  pthread_rwlock_rdlock(&gate);
}

void allow_forks() noexcept {
  if (--gate_depth == 0)
    pthread_rwlock_unlock(&gate);
}

} // namespace ctf
