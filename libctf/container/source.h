// Somewhere to read a file's bytes from: a descriptor, or a caller's BFD.
#pragma once

#include "support/bytes.h"

#include <optional>

namespace ctf {

class Source {
public:
  virtual ~Source() = default;

  /// Returns how many bytes there were, which is fewer than `size` only at the end of the file.
  virtual size_t read_some(uint64_t offset, std::byte* to, size_t size) const = 0;

  /// Nothing if the file ends too soon.
  std::optional<Buffer> read(uint64_t offset, uint64_t size) const {
    if (size > PTRDIFF_MAX || offset > INT64_MAX - size)
      return std::nullopt;
    // A large size is believed only once its last byte has been seen.
    constexpr size_t large = 1 << 16;
    if (std::byte last; size > large && read_some(offset + size - 1, &last, 1) != 1)
      return std::nullopt;
    Buffer buffer(size);
    if (size > 0 && read_some(offset, buffer.data(), size) != size)
      return std::nullopt;
    return buffer;
  }
};

/// Borrows its bytes.
class MemorySource final : public Source {
public:
  explicit MemorySource(Bytes bytes) : bytes_(bytes) {}

  size_t read_some(uint64_t offset, std::byte* to, size_t size) const override {
    if (offset >= bytes_.size())
      return 0;
    size = std::min<uint64_t>(size, bytes_.size() - offset);
    std::memcpy(to, bytes_.data() + offset, size);
    return size;
  }

private:
  Bytes bytes_;
};

} // namespace ctf
