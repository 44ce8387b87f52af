#include "container/file.h"

#include "container/elf_ctf.h"
#include "format/archive.h"
#include "read/header.h"
#include "support/descriptor.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace ctf {
namespace {

class FileSource final : public Source {
public:
  explicit FileSource(int fd) : fd_(fd) {}

  size_t read_some(uint64_t offset, std::byte* to, size_t size) const override {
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

  /// Small files are copied, which is as quick and leaves them free to change.
  Bytes load_whole(Origin& origin) const {
    constexpr off_t worth_mapping = 1 << 18;
    struct stat status {};
    if (fstat(fd_, &status) != 0)
      fail(errno);
    if (static_cast<uint64_t>(status.st_size) > PTRDIFF_MAX)
      fail(EFBIG);
    const auto size = static_cast<size_t>(status.st_size);
    void* mapping = status.st_size < worth_mapping
                        ? MAP_FAILED
                        : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd_, 0);
    if (mapping != MAP_FAILED) {
      std::shared_ptr<void> owner(mapping, [size](void* address) { munmap(address, size); });
      origin.storage.push_back(std::move(owner));
      return bytes_at(mapping, size);
    }
    Buffer copy(size);
    copy.truncate(read_some(0, copy.data(), size));
    return origin.keep(std::move(copy));
  }

private:
  int fd_;
};

/// A Mach-O file names its segments near its start.
bool is_macos_file_with_ctf(const Source& source) {
  Buffer start(size_t{1} << 16);
  start.truncate(source.read_some(0, start.data(), start.size()));
  const std::string_view text(reinterpret_cast<const char*>(start.data()), start.size());
  const bool is_mach_o = text.starts_with("\xcf\xfa\xed\xfe") ||
                         text.starts_with("\xce\xfa\xed\xfe") || text.starts_with("\xfe\xed\xfa") ||
                         text.starts_with("\xca\xfe\xba\xbe");
  return is_mach_o && text.find("__CTF") != text.npos;
}

bool reads_as_elf(std::string_view target) {
  return target == "default" || target.starts_with("elf32-") || target.starts_with("elf64-");
}

} // namespace

std::unique_ptr<Archive> open_descriptor(int fd, const char* path, const char* target) {
  const FileSource source(fd);
  std::array<std::byte, 8> first{};
  const Bytes magic(first.data(), source.read_some(0, first.data(), first.size()));
  if (magic.empty())
    fail(ECTF_FMT);
  if (read_preamble(magic) || archive_format::has_magic(magic)) {
    const auto origin = std::make_shared<Origin>();
    const Bytes bytes = source.load_whole(*origin);
    return std::make_unique<Archive>(ctf_sect_t{".ctf", bytes.data(), bytes.size(), 1},
                                     SymbolSections{}, origin);
  }

  path = path ? path : "(unknown file)";
  if (target && !reads_as_elf(target))
    fail(ECTF_FMT, "cannot open BFD from %s: invalid bfd target", path);
  if (has_elf_magic(source))
    return open_elf(ElfFile(source, path));
  if (is_macos_file_with_ctf(source))
    fail(ECTF_CTFVERS, "%s: macOS CTF is not supported", path);
  fail(ECTF_FMT, "BFD format problem in %s: file format not recognized", path);
}

std::unique_ptr<Archive> open_path(const char* path, const char* target) {
  if (!path)
    fail(EINVAL);
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  const Descriptor file(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file)
    fail(errno);
  return open_descriptor(file.get(), path, target);
}

} // namespace ctf
