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
  for (Slot* slot = first_.next; slot;)
    delete std::exchange(slot, slot->next);
}

LastError::Slot* LastError::claim_slot(const void* thread) noexcept {
  for (Slot* slot = &first_; slot; slot = slot->next)
    if (slot->thread == thread)
      return slot;
  const void* nobody = nullptr;
  if (first_.thread.compare_exchange_strong(nobody, thread))
    return &first_;
  auto* slot = new (std::nothrow) Slot;
  if (slot) {
    slot->thread = thread;
    Slot* next = first_.next;
    do
      slot->next = next;
    while (!first_.next.compare_exchange_weak(next, slot));
  }
  return slot;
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
  if (Slot* slot = claim_slot(&serial)) {
    store_if_changed(slot->serial, serial);
    store_if_changed(slot->code, code);
  }
  store_if_changed(latest_, code);
}

int LastError::get() const noexcept {
  const uintptr_t& serial = thread_serial;
  for (const Slot* slot = &first_; slot; slot = slot->next)
    if (slot->thread == &serial && slot->serial == serial)
      return slot->code;
  return latest_;
}

} // namespace ctf
