#include "container/file_source.h"

#include "support/limits.h"
#include "support/mapping.h"

#include <fcntl.h>
#include <poll.h>

namespace ctf {

Descriptor open_for_reading(const char* path) {
  for (;;)
    if (const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY); fd >= 0 || errno != EINTR)
      return Descriptor(fd);
}

Descriptor open_cited_file(const char* path) {
  const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  const bool is_leased = fd < 0 && errno == EWOULDBLOCK;
  return is_leased ? open_for_reading(path) : Descriptor(fd);
}

size_t FileSource::read_some(uint64_t offset, std::byte* to, size_t size) const {
  return or_fail(read_fully(fd_, offset, to, size));
}

Bytes FileSource::load_whole(Origin& origin) {
  // Small files are copied, which is as quick and leaves them free to change.
  constexpr size_t worth_mapping = size_t{1} << 18;
  struct stat status {};
  if (fstat(fd_, &status) != 0)
    fail(errno);
  if (static_cast<uint64_t>(status.st_size) > PTRDIFF_MAX)
    fail(EFBIG);
  const auto size = static_cast<size_t>(status.st_size);
  if (std::shared_ptr<const void> mapping = size < worth_mapping ? nullptr : map_file(fd_, status))
    return bytes_at(origin.storage.emplace_back(std::move(mapping)).get(), size);
  // The files that a kernel makes up may not be mapped, and may be longer than they say.
  Buffer copy(size + 1);
  size_t got = read_some(0, copy.data(), copy.size());
  while (got == copy.size()) {
    if (got > limits::piped_bytes)
      fail(EFBIG, "the file is longer than it says, and passes the limit of %zu bytes for such",
           limits::piped_bytes);
    got += read_some(got, copy.extend(got), got);
  }
  copy.truncate(got);
  return origin.keep(std::move(copy));
}

void PipeSource::read_up_to(uint64_t end) const {
  constexpr size_t step = size_t{1} << 16;
  while (!has_ended_ && bytes_.size() < end) {
    const size_t before = bytes_.size();
    const ssize_t got = ::read(fd_, bytes_.extend(step), step);
    bytes_.truncate(before + std::max<ssize_t>(got, 0));
    has_ended_ = got == 0;
    if (pollfd awaited{fd_, POLLIN, 0}; got < 0 && errno == EAGAIN)
      poll(&awaited, 1, -1);
    else if (got < 0 && errno != EINTR)
      fail(errno);
    if (bytes_.size() > limits::piped_bytes)
      fail(EFBIG, "%s: the input passes the limit of %zu bytes for a pipe: save it as a file",
           path_, limits::piped_bytes);
  }
}

size_t PipeSource::read_some(uint64_t offset, std::byte* to, size_t size) const {
  read_up_to(offset + size);
  return MemorySource(bytes_.bytes()).read_some(offset, to, size);
}

Bytes PipeSource::load_whole(Origin& origin) { return origin.keep(take_whole()); }

} // namespace ctf
