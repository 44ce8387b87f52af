#pragma once

#include "container/source.h"
#include "model/origin.h"
#include "support/descriptor.h"
#include "support/paths.h"

namespace ctf {

/// Waits for a FIFO's writer, or for a lease to end. Holds -1 on failure, with errno set.
Descriptor open_for_reading(const char* path);
/// The same for a path that another file supplies, which cannot make us wait for a FIFO.
Descriptor open_cited_file(const char* path);

/// Borrows a descriptor.
class DescriptorSource : public Source {
public:
  /// Nothing may be read afterwards.
  virtual Bytes load_whole(Origin& origin) = 0;
  /// Lets the writer of a pipe finish.
  virtual void drain() const {}
};

/// Leaves the descriptor's position alone.
class FileSource final : public DescriptorSource {
public:
  explicit FileSource(int fd) : fd_(fd) {}

  size_t read_some(uint64_t offset, std::byte* to, size_t size) const override;
  Bytes load_whole(Origin& origin) override;

private:
  int fd_;
};

/// For a descriptor that cannot seek. It keeps what it has read, and reads only as far as it is
/// asked, so that endless input of no known format is refused at once.
class PipeSource final : public DescriptorSource {
public:
  /// `path` is for messages.
  PipeSource(int fd, const char* path) : fd_(fd), path_(path) {}

  size_t read_some(uint64_t offset, std::byte* to, size_t size) const override;
  Bytes load_whole(Origin& origin) override;
  void drain() const override { read_up_to(UINT64_MAX); }
  Buffer take_whole() {
    drain();
    return std::move(bytes_);
  }

private:
  void read_up_to(uint64_t end) const;

  int fd_;
  const char* path_;
  mutable Buffer bytes_;
  mutable bool has_ended_ = false;
};

} // namespace ctf
