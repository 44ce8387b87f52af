#pragma once

#include "model/dict.h"
#include "support/limits.h"

namespace ctf::survey {

/// Bounds the work on types that share their parts, which a small file can make exponential.
class Budget {
public:
  void allow_for(const Dict& dict) {
    for (const Record record : dict.types().records())
      allowed_ += limits::surveyed_types_per_item * (1 + has_items(record.kind()) * record.vlen());
  }
  void spend(uint64_t steps = 1) {
    if ((spent_ += steps) > allowed_) [[unlikely]]
      fail(ECTF_CORRUPT, "the types loop, or share their parts beyond the limit of %llu steps",
           static_cast<unsigned long long>(allowed_));
  }

private:
  uint64_t allowed_ = limits::surveyed_types;
  uint64_t spent_ = 0;
};

} // namespace ctf::survey
