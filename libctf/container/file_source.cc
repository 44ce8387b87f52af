#include "container/file_source.h"

#include "support/result.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace ctf {

Descriptor open_for_reading(const char* path) {
  return Descriptor(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
}

size_t FileSource::read_some(uint64_t offset, std::byte* to, size_t size) const {
  size_t done = 0;
  while (done < size) {
    const ssize_t got = pread(fd_, to + done, size - done, static_cast<off_t>(offset + done));
    if (got == 0)
      break;
    if (got < 0 && errno != EINTR)
      fail(errno);
    done += got > 0 ? got : 0;
  }
  return done;
}

Bytes FileSource::load_whole(Origin& origin) const {
  // Small files are copied, which is as quick and leaves them free to change.
  constexpr size_t worth_mapping = size_t{1} << 18;
  struct stat status {};
  if (fstat(fd_, &status) != 0)
    fail(errno);
  if (static_cast<uint64_t>(status.st_size) > PTRDIFF_MAX)
    fail(EFBIG);
  const auto size = static_cast<size_t>(status.st_size);
  void* mapping =
      size < worth_mapping ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd_, 0);
  if (mapping != MAP_FAILED) {
    std::shared_ptr<void> owner(mapping, [size](void* address) { munmap(address, size); });
    origin.storage.push_back(std::move(owner));
    return bytes_at(mapping, size);
  }
  Buffer copy(size);
  copy.truncate(read_some(0, copy.data(), size));
  return origin.keep(std::move(copy));
}

} // namespace ctf
