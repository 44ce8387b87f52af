// A small file can use one long name often, and whatever hashes or copies each use would then take
// quadratic time.
#pragma once

#include "support/limits.h"

namespace ctf {

class NameBudget {
public:
  NameBudget() = default;
  explicit NameBudget(uint64_t input_bytes)
      : left_(limits::used_name_bytes + limits::used_name_bytes_per_input_byte * input_bytes) {}

  /// False once the names have added up to more than the limit.
  [[nodiscard]] bool spend(size_t bytes) { return !__builtin_sub_overflow(left_, bytes, &left_); }

private:
  uint64_t left_ = UINT64_MAX;
};

} // namespace ctf
