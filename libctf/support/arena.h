#pragma once

#include "support/bytes.h"

#include <algorithm>
#include <string_view>
#include <vector>

namespace ctf {

/// Hands out memory that stays in place until the arena goes.
class Arena {
public:
  /// `alignment` is a power of two.
  std::byte* allocate(size_t size, size_t alignment = 1) {
    if (size + alignment > room_) [[unlikely]]
      add_block(size + alignment);
    const size_t padding = -reinterpret_cast<uintptr_t>(top_) & (alignment - 1);
    room_ -= padding + size;
    return std::exchange(top_, top_ + padding + size) + padding;
  }

  /// Lengthens the latest allocation, if `end` is its end and there is room.
  bool extend(const std::byte* end, size_t more) {
    if (end != top_ || more > room_)
      return false;
    top_ += more;
    room_ -= more;
    return true;
  }

  /// A NUL-terminated copy.
  const char* keep(std::string_view text) {
    auto* copy = reinterpret_cast<char*>(allocate(text.size() + 1));
    copy[text.copy(copy, text.size())] = '\0';
    return copy;
  }

  /// The memory, which ends the arena's use.
  std::vector<Buffer> release() { return std::move(blocks_); }

private:
  [[gnu::noinline]] void add_block(size_t size) {
    constexpr size_t smallest = 256;
    constexpr size_t largest = size_t{256} << 10;
    const size_t usual =
        blocks_.empty() ? smallest : std::min(std::bit_ceil(blocks_.back().size() * 4), largest);
    const Buffer& block = blocks_.emplace_back(std::max(size, usual));
    top_ = block.data();
    room_ = block.size();
  }

  std::vector<Buffer> blocks_;
  std::byte* top_ = nullptr;
  size_t room_ = 0;
};

} // namespace ctf
