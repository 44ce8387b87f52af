// A small file can have much inflated, or one part of it read many times. All such work is counted.
#pragma once

#include "support/limits.h"
#include "support/result.h"

#include <atomic>
#include <cinttypes>

namespace ctf::dwarf {

/// That of a whole conversion. Any thread may spend.
class Budget {
public:
  /// Not while other threads spend.
  void allow_for(uint64_t file_bytes) {
    allowed_ += file_bytes * limits::converted_bytes_per_input_byte;
  }

  void spend(uint64_t bytes) {
    if (bytes > allowed_ || spent_.fetch_add(bytes, std::memory_order_relaxed) > allowed_ - bytes)
      fail(ECTF_CORRUPT,
           "the DWARF expands beyond the limit, which for files of this size is %" PRIu64 " bytes",
           allowed_);
  }

private:
  uint64_t allowed_ = limits::converted_bytes;
  std::atomic<uint64_t> spent_ = 0;
};

/// One thread's small expenses, which it passes on now and then.
class Expenses {
public:
  explicit Expenses(Budget& budget) : budget_(budget) {}

  void add(uint64_t bytes) {
    constexpr uint64_t batch = 1 << 18;
    if ((owed_ += bytes) > batch) [[unlikely]]
      settle();
  }
  void settle() { budget_.spend(std::exchange(owed_, 0)); }

private:
  Budget& budget_;
  uint64_t owed_ = 0;
};

} // namespace ctf::dwarf
