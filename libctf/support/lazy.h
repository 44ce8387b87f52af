#pragma once

#include "support/mutex.h"

#include <atomic>
#include <memory>

namespace ctf {

/// A value built once, on first use, by whichever thread asks first. Later uses take no lock.
template <class T> class Lazy {
public:
  Lazy() = default;
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() { reset(); }

  /// `fill` receives a default-constructed T. If it throws, the next call tries again.
  template <class Fill> T& get(Fill fill) const {
    T* value = peek();
    return value ? *value : build(fill);
  }
  T* peek() const { return value_.load(std::memory_order_acquire); }

  /// Needs exclusive access, like any change.
  void reset() { delete value_.exchange(nullptr); }

private:
  template <class Fill> [[gnu::noinline]] T& build(Fill fill) const {
    const std::lock_guard lock(mutex_);
    if (!peek()) {
      auto value = std::make_unique<T>();
      fill(*value);
      value_.store(value.release(), std::memory_order_release);
    }
    return *peek();
  }

  mutable std::atomic<T*> value_ = nullptr;
  mutable Mutex mutex_;
};

} // namespace ctf
