#pragma once

#include <atomic>
#include <cstdint>

namespace ctf {

/// A dict's error code, kept apart for each thread that has had one. Takes no lock.
class LastError {
public:
  LastError() = default;
  LastError(const LastError&) = delete;
  LastError& operator=(const LastError&) = delete;
  ~LastError();

  void set(int code) noexcept;
  /// The calling thread's last code, or the last of any thread if it had none.
  int get() const noexcept;

private:
  // A thread is known by the address of a thread-local. Addresses are reused, which bounds the
  // list by the threads alive at once; the serial tells a new thread from its predecessor.
  struct ThreadEntry {
    std::atomic<const void*> thread = nullptr;
    std::atomic<uintptr_t> serial = 0;
    std::atomic<int> code = 0;
    std::atomic<ThreadEntry*> next = nullptr;
  };

  ThreadEntry* claim_entry(const void* thread) noexcept;

  ThreadEntry first_; // Inline, so that one thread can always learn that memory ran out.
  std::atomic<int> latest_ = 0;
};

} // namespace ctf
