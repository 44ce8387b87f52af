#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace ctf {

/// Some of the numbers below a count, in two bits for each. It tells at once which of them one is.
class Subset {
public:
  Subset() = default;
  template <class Test> Subset(size_t count, Test has) : groups_((count + 31) / 32) {
    for (size_t number = 0; number < count; ++number)
      groups_[number / 32].bits |= uint32_t{has(number)} << number % 32;
    for (Group& group : groups_) {
      group.before = size_;
      size_ += std::popcount(group.bits);
    }
  }

  size_t size() const { return size_; }
  /// How many members are below that number.
  uint32_t rank_of(uint32_t number) const {
    const Group group = groups_[number / 32];
    return group.before + std::popcount(group.bits & ((uint32_t{1} << number % 32) - 1));
  }
  /// Ascending.
  template <class Visit> void for_each(Visit visit) const {
    for (size_t at = 0; at < groups_.size(); ++at)
      for (uint32_t bits = groups_[at].bits; bits != 0; bits &= bits - 1)
        visit(32 * at + std::countr_zero(bits));
  }

private:
  struct Group {
    uint32_t bits;
    uint32_t before;
  };
  std::vector<Group> groups_;
  size_t size_ = 0;
};

} // namespace ctf
