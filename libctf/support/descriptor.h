#pragma once

#include "support/result.h"

#include <unistd.h>

#include <utility>

namespace ctf {

/// Owns a file descriptor, or -1.
class Descriptor {
public:
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
  ~Descriptor() {
    if (fd_ >= 0)
      close(fd_);
  }

  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

private:
  int fd_;
};

/// Retries short and interrupted reads, so it gives fewer than `size` only at the end of the file.
inline Result<size_t> read_fully(int fd, uint64_t offset, std::byte* to, size_t size) {
  size_t done = 0;
  while (done < size) {
    const ssize_t got = pread(fd, to + done, size - done, static_cast<off_t>(offset + done));
    if (got == 0)
      break;
    if (got < 0 && errno != EINTR)
      return Error{errno};
    done += got > 0 ? got : 0;
  }
  return done;
}

} // namespace ctf
