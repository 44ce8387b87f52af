#include "support/last_error.h"

#include <new>
#include <utility>

namespace ctf {
namespace {

constinit std::atomic<uintptr_t> threads_seen = 0;
constinit thread_local uintptr_t thread_serial = 0;

// Repeated misses then leave the cache line shared between the cores.
template <class T> void store_if_changed(std::atomic<T>& target, T value) {
  if (target.load(std::memory_order_relaxed) != value)
    target.store(value, std::memory_order_relaxed);
}

} // namespace

LastError::~LastError() {
  for (ThreadEntry* entry = first_.next; entry;)
    delete std::exchange(entry, entry->next);
}

LastError::ThreadEntry* LastError::claim_entry(const void* thread) noexcept {
  for (ThreadEntry* entry = &first_; entry; entry = entry->next)
    if (entry->thread == thread)
      return entry;
  const void* nobody = nullptr;
  if (first_.thread.compare_exchange_strong(nobody, thread))
    return &first_;
  auto* entry = new (std::nothrow) ThreadEntry;
  if (entry) {
    entry->thread = thread;
    ThreadEntry* next = first_.next;
    do
      entry->next = next;
    while (!first_.next.compare_exchange_weak(next, entry));
  }
  return entry;
}

void LastError::set(int code) noexcept {
  uintptr_t& serial = thread_serial;
  if (first_.serial == serial && serial != 0 && !first_.next) [[likely]] {
    first_.code.store(code, std::memory_order_relaxed);
    latest_.store(code, std::memory_order_relaxed);
    return;
  }
  if (serial == 0)
    serial = ++threads_seen;
  if (ThreadEntry* entry = claim_entry(&serial)) {
    store_if_changed(entry->serial, serial);
    store_if_changed(entry->code, code);
  }
  store_if_changed(latest_, code);
}

int LastError::get() const noexcept {
  const uintptr_t& serial = thread_serial;
  for (const ThreadEntry* entry = &first_; entry; entry = entry->next)
    if (entry->thread == &serial && entry->serial == serial)
      return entry->code;
  return latest_;
}

} // namespace ctf
