#include "support/mutex.h"

#include <pthread.h>

#include <atomic>

namespace ctf {
namespace {

// Holders of locks share the gate, and a fork takes it alone.
constexpr pthread_rwlock_t open_gate = PTHREAD_RWLOCK_INITIALIZER;
constinit pthread_rwlock_t gate = open_gate;

// A waiting fork holds newcomers back with this, or busy threads could keep it waiting for ever.
constexpr pthread_mutex_t open_turnstile = PTHREAD_MUTEX_INITIALIZER;
constinit pthread_mutex_t turnstile = open_turnstile;
constinit std::atomic<bool> is_fork_waiting = false;

// A fork counts too. So the program's own fork handlers may call the library, and ours do no harm
// if two threads race to register them.
constinit thread_local unsigned gate_depth = 0;
constinit std::atomic<bool> has_fork_handlers = false;

void before_fork() {
  if (gate_depth++ > 0)
    return;
  pthread_mutex_lock(&turnstile);
  is_fork_waiting = true;
  pthread_rwlock_wrlock(&gate);
  is_fork_waiting = false;
  pthread_mutex_unlock(&turnstile);
}

/// musl calls this and the next without before_fork if they were registered during the fork.
void after_fork_in_parent() {
  if (gate_depth > 0)
    allow_forks();
}

/// Unlocking would hand them to waiting threads, which the child does not have.
void after_fork_in_child() {
  if (gate_depth > 0 && --gate_depth > 0)
    return;
  gate = open_gate;
  turnstile = open_turnstile;
  is_fork_waiting = false;
}

// Only glibc makes a registration wait for a fork that has begun, so elsewhere the first lock would
// be too late.
#ifndef __GLIBC__
[[gnu::constructor]]
#endif
void register_fork_handlers() {
  if (pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0)
    has_fork_handlers = true;
}

} // namespace

void hold_off_forks() noexcept {
  if (gate_depth++ > 0)
    return;
  if (!has_fork_handlers)
    register_fork_handlers();
  if (is_fork_waiting) {
    pthread_mutex_lock(&turnstile);
    pthread_mutex_unlock(&turnstile);
  }
  pthread_rwlock_rdlock(&gate);
}

void allow_forks() noexcept {
  if (--gate_depth == 0)
    pthread_rwlock_unlock(&gate);
}

} // namespace ctf
