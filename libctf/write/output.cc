#include "write/output.h"

#include "support/descriptor.h"
#include "support/hash.h"
#include "support/result.h"
#include "support/signals.h"
#include "support/text.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <atomic>
#include <climits>
#include <string>

namespace ctf {
namespace {

/// Some file systems report a full disk only here.
int close_checked(Descriptor& file) {
  return close(file.release()) == 0 || errno == EINTR ? 0 : errno;
}

/// The name that a chain of symbolic links ends in, which no file need have yet.
std::string end_of_links(std::string path) {
  constexpr unsigned most_that_linux_follows = 40;
  char target[PATH_MAX];
  for (unsigned links = 0; links < most_that_linux_follows; ++links) {
    const ssize_t length = readlink(path.c_str(), target, sizeof target);
    if (length <= 0)
      break;
    path.erase(target[0] == '/' ? 0 : path.rfind('/') + 1).append(target, length);
  }
  return path;
}

/// A link in /proc can lead to a file that has no name any more.
bool can_be_renamed_over(const std::string& path, const struct stat& file) {
  struct stat named {};
  return S_ISREG(file.st_mode) && lstat(path.c_str(), &named) == 0 && named.st_dev == file.st_dev &&
         named.st_ino == file.st_ino;
}

enum class Flush : bool { later, now };

/// A new file beside the target, which is removed unless it takes the target's place.
class Sibling {
public:
  /// It takes the owner and mode of `like`, which may be null.
  Sibling(const char* target, const struct stat* like)
      : target_(target), like_(like), file_(create()) {}
  Sibling(const Sibling&) = delete;
  ~Sibling() {
    if (exists_)
      unlink(path_.data());
  }

  bool exists() const { return exists_; }

  int replace_target(Bytes bytes, Flush flush) {
    if (const int error = write_fully(file_.get(), bytes))
      return error;
    if (like_)
      take_owner_and_mode();
    if (flush == Flush::now && fsync(file_.get()) != 0 && errno != EINVAL)
      return errno;
    if (const int error = close_checked(file_))
      return error;
    if (rename(path_.data(), target_) != 0)
      return errno;
    exists_ = false;
    return 0;
  }

private:
  /// Only root may give a file away, and a copy with another owner must not run with its rights.
  /// File systems without modes refuse both calls, which is no harm.
  void take_owner_and_mode() {
    const bool has_owner = fchown(file_.get(), like_->st_uid, like_->st_gid) == 0;
    fchmod(file_.get(), like_->st_mode & (has_owner ? 07777 : 01777));
  }

  int create() {
    static constinit std::atomic<uint32_t> attempts = 0;
    const std::string_view target = target_;
    for (;;) {
      path_.truncate(0);
      path_ << target.substr(0, target.rfind('/') + 1) << ".ctf-"
            << Hex{hash_integer(uint64_t{++attempts} << 32 | getpid())} << '\0';
      const int fd =
          open(path_.data(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, like_ ? 0600 : 0666);
      exists_ = fd >= 0;
      if (exists_ || (errno != EEXIST && errno != EINTR))
        return fd;
    }
  }

  const BlockedSignals until_it_is_gone_;
  const char* target_;
  const struct stat* like_;
  Text path_;
  bool exists_ = false;
  Descriptor file_;
};

/// For a device, or a file that has no name or lies in a closed directory. Room is claimed
/// before a byte is changed.
int overwrite(Descriptor& file, const struct stat& status, Bytes bytes) {
  const bool is_regular = S_ISREG(status.st_mode);
  const auto size = static_cast<off_t>(bytes.size());
  if (const int error = is_regular ? posix_fallocate(file.get(), 0, size) : 0) {
    [[maybe_unused]] const int ignored = ftruncate(file.get(), status.st_size);
    return error;
  }
  if (const int error = write_fully(file.get(), bytes))
    return error;
  if (is_regular && ftruncate(file.get(), size) != 0)
    return errno;
  return close_checked(file);
}

} // namespace

int write_fully(int fd, Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(fd, bytes.data(), bytes.size());
    if (written > 0)
      bytes = bytes.subspan(written);
    else if (written == 0 || errno != EINTR)
      return written == 0 ? EIO : errno;
  }
  return 0;
}

int replace_file(const char* path, Bytes bytes, int like) {
  struct stat status {};
  const bool exists = stat(path, &status) == 0;
  if (!exists && errno != ENOENT)
    return errno;
  const std::string target = end_of_links(path);
  if (exists && !can_be_renamed_over(target, status)) {
    Descriptor old(open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY));
    return old ? overwrite(old, status, bytes) : errno;
  }
  if (like != -1 && fstat(like, &status) != 0)
    return errno;
  Sibling sibling(target.c_str(), exists || like != -1 ? &status : nullptr);
  return sibling.exists() ? sibling.replace_target(bytes, Flush::now) : errno;
}

void rewrite_file(const char* path, Bytes bytes, const char* caller) {
  // Opening the old file also checks that the caller may write to it.
  Descriptor old(open(path, O_WRONLY | O_CLOEXEC));
  struct stat status {};
  if (old ? fstat(old.get(), &status) != 0 : errno != ENOENT)
    fail(errno, "%s: cannot create %s", caller, path);

  const std::string target = end_of_links(path);
  int error = 0;
  if (old && !can_be_renamed_over(target, status)) {
    error = overwrite(old, status, bytes);
  } else {
    status.st_mode &= S_IFMT | 0777;
    Sibling sibling(target.c_str(), old ? &status : nullptr);
    if (!sibling.exists() && !(old && (errno == EACCES || errno == EPERM)))
      fail(errno, "%s: cannot create %s", caller, path);
    error = sibling.exists() ? sibling.replace_target(bytes, Flush::later)
                             : overwrite(old, status, bytes);
  }
  if (error != 0)
    fail(error, "%s: cannot write %s", caller, path);
}

} // namespace ctf
