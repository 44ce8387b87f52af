#include "input_file.h"

#include "report.h"

#include <archive.h>
#include <array>
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <map>
#include <new>
#include <sys/mman.h>
#include <sys/stat.h>
#include <zlib.h>

namespace tools {
namespace {

constexpr size_t most_bytes_copied = size_t{1} << 30;

Descriptor checked(const char* path, int descriptor) {
  if (descriptor < 0)
    fail_with_errno(path, errno);
  return Descriptor(descriptor);
}

/// Reads on from where a descriptor stands, and expands what is compressed. zlib reads for
/// libarchive, whose own gzip filter ignores the checksum.
class Unpacker {
public:
  Unpacker(const char* path, int descriptor) : path_(path), reader_(archive_read_new()) {
    Descriptor own = checked(path, dup(descriptor));
    stream_.reset(gzdopen(own.get(), "rb"));
    if (stream_)
      own.release();
    if (!stream_ || !reader_)
      throw std::bad_alloc();
    archive_read_support_filter_xz(reader_.get());
    archive_read_support_filter_zstd(reader_.get());
    archive_read_support_format_empty(reader_.get());
    archive_read_support_format_raw(reader_.get());
    if (archive_read_open(reader_.get(), this, nullptr, supply, nullptr) != ARCHIVE_OK)
      fail_to_read();
  }
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;

  const char* compression() const {
    if (!gzdirect(stream_.get()))
      return "gzip";
    const int filter = archive_filter_code(reader_.get(), 0);
    return filter == ARCHIVE_FILTER_NONE ? nullptr : filter == ARCHIVE_FILTER_XZ ? "xz" : "zstd";
  }

  Descriptor copy_to_memory() {
    Descriptor copy = checked(path_, memfd_create("ctftool", 0));
    archive_entry* entry = nullptr;
    int status = archive_read_next_header(reader_.get(), &entry);
    const void* block = nullptr;
    size_t size = 0;
    for (la_int64_t offset = 0; status == ARCHIVE_OK;) {
      if (offset + size > most_bytes_copied)
        fail(path_,
             "a pipe or a compressed file may give at most %zu bytes, and this passes that "
             "limit; save its contents as a plain file",
             most_bytes_copied);
      for (size_t done = 0; done < size;) {
        const ssize_t put = write(copy.get(), static_cast<const char*>(block) + done, size - done);
        if (put < 0)
          fail_with_errno(path_, errno);
        done += put;
      }
      status = archive_read_data_block(reader_.get(), &block, &size, &offset);
    }
    if (status != ARCHIVE_EOF || problem_)
      fail_to_read();
    return copy;
  }

private:
  static la_ssize_t supply(archive*, void* context, const void** block) {
    Unpacker& self = *static_cast<Unpacker*>(context);
    *block = self.block_.data();
    const int size = gzread(self.stream_.get(), self.block_.data(), self.block_.size());
    int status = Z_OK;
    gzerror(self.stream_.get(), &status);
    if (status == Z_OK)
      return size;
    self.problem_ = status == Z_ERRNO       ? strerror(errno)
                    : status == Z_MEM_ERROR ? strerror(ENOMEM)
                                            : "the gzip data is damaged or cut short";
    return ARCHIVE_FATAL;
  }

  [[noreturn]] void fail_to_read() const {
    if (problem_)
      fail(path_, "%s", problem_);
    const char* detail = archive_error_string(reader_.get());
    fail(path_, "the compressed data is damaged or cut short: %s", detail ? detail : "it ends");
  }

  const char* path_;
  Handle<gzFile_s, gzclose> stream_;
  std::array<char, 16384> block_{};
  Handle<archive, archive_read_free> reader_;
  const char* problem_ = nullptr;
};

struct stat status_of(const char* path) {
  struct stat status {};
  if ((is_standard_input(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0)
    fail_with_errno(path, errno);
  return status;
}

/// Opening /dev/stdin anew fails on a socket, or on another user's pipe.
Descriptor open_named(const char* path) {
  return checked(path, is_standard_input(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY));
}

/// What could be read only once.
struct KeptCopy {
  Descriptor contents;
  const char* compression;
};

const KeptCopy& read_once(const char* path, const struct stat& status) {
  static std::map<FileIdentity, std::optional<KeptCopy>> copies;
  const auto [place, is_new] = copies.try_emplace({status.st_dev, status.st_ino});
  std::optional<KeptCopy>& kept = place->second;
  if (is_new) {
    Unpacker unpacker(path, open_named(path).get());
    kept = {unpacker.copy_to_memory(), unpacker.compression()};
  }
  if (!kept)
    fail(path, "this has failed before, and cannot be read again");
  return *kept;
}

} // namespace

bool is_standard_input(std::string_view path) { return path == "-" || path == "/dev/stdin"; }

FileIdentity identity_of(const char* path) {
  const struct stat status = status_of(path);
  return {status.st_dev, status.st_ino};
}

InputFile::InputFile(const char* path) {
  const bool is_inherited = is_standard_input(path);
  const struct stat status = status_of(path);
  if (S_ISDIR(status.st_mode))
    fail_with_errno(path, EISDIR);
  if (S_ISREG(status.st_mode))
    original_ = open_named(path);
  if (!original_ || is_inherited) {
    const KeptCopy& kept = read_once(path, status);
    copy_ = checked(path, dup(kept.contents.get()));
    compression_ = kept.compression;
    return;
  }
  Unpacker unpacker(path, original_.get());
  compression_ = unpacker.compression();
  if (compression_)
    copy_ = unpacker.copy_to_memory();
}

} // namespace tools
