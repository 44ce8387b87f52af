#include "elf/contents.h"

#include "container/ar.h"
#include "container/file_source.h"

#include <ar.h>
#include <elf.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace ctf::dwarf {
namespace {

/// Only the start of what is neither an ELF file nor a library is read, since it may be endless.
Buffer read_stream(int fd, const char* path) {
  PipeSource pipe(fd, path);
  Buffer start(SARMAG);
  start.truncate(pipe.read_some(0, start.data(), start.size()));
  const bool is_known = has_static_library_magic(start.bytes()) || is_elf(start.bytes());
  return is_known ? pipe.take_whole() : std::move(start);
}

} // namespace

bool is_elf(Bytes start) {
  return start.size() >= SELFMAG && std::memcmp(start.data(), ELFMAG, SELFMAG) == 0;
}

Contents::Contents(int fd, const char* path) {
  struct stat status {};
  if (fstat(fd, &status) != 0)
    fail(errno);
  if (!S_ISREG(status.st_mode)) {
    copy_ = read_stream(fd, path);
    bytes_ = {copy_.data(), copy_.size()};
    return;
  }
  if (static_cast<uint64_t>(status.st_size) > PTRDIFF_MAX)
    fail(EFBIG);
  const auto size = static_cast<size_t>(status.st_size);
  constexpr size_t worth_mapping = size_t{1} << 18;
  void* address = size < worth_mapping ? MAP_FAILED
                                       : mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                              MAP_PRIVATE | MAP_NORESERVE, fd, 0);
  if (address != MAP_FAILED) {
    mapping_ = {static_cast<std::byte*>(address), {size}};
    bytes_ = {mapping_.get(), size};
  } else {
    copy_ = Buffer(size);
    bytes_ = {copy_.data(), or_fail(read_fully(fd, 0, copy_.data(), size))};
  }
}

size_t Contents::read_some(uint64_t offset, std::byte* to, size_t size) const {
  return MemorySource(bytes_).read_some(offset, to, size);
}

void Contents::release(Bytes part) const {
  const uintptr_t start =
      reinterpret_cast<uintptr_t>(part.data()) - reinterpret_cast<uintptr_t>(mapping_.get());
  if (!mapping_ || start >= bytes_.size())
    return;
  // A multiple of any machine's page.
  constexpr size_t block = size_t{1} << 16;
  const size_t first = start / block * block;
  if (const size_t past = (start + part.size()) / block * block; past > first)
    madvise(mapping_.get() + first, past - first, MADV_DONTNEED);
}

void Contents::Unmapper::operator()(std::byte* address) const { munmap(address, size); }

} // namespace ctf::dwarf
