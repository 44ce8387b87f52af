#pragma once

#include "container/source.h"
#include "model/origin.h"
#include "support/descriptor.h"

namespace ctf {

/// Without waiting, were it a FIFO. Holds -1 on failure, with errno set.
Descriptor open_for_reading(const char* path);

/// The directory part of a path with its last slash, or nothing.
inline std::string_view directory_of(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1);
}

/// Borrows the descriptor, and leaves its position alone.
class FileSource final : public Source {
public:
  explicit FileSource(int fd) : fd_(fd) {}

  size_t read_some(uint64_t offset, std::byte* to, size_t size) const override;
  Bytes load_whole(Origin& origin) const;

private:
  int fd_;
};

} // namespace ctf
