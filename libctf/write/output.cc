#include "write/output.h"

#include "support/descriptor.h"
#include "support/hash.h"
#include "support/mapping.h"
#include "support/result.h"
#include "support/signals.h"
#include "support/text.h"
#include "write/file_identity.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <atomic>
#include <climits>
#include <optional>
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
bool is_name_of(const std::string& path, const struct stat& file) {
  struct stat named {};
  return lstat(path.c_str(), &named) == 0 && is_same_file(named, file);
}

/// Only root may give a file away, and a copy with another owner must not run with its rights.
/// File systems without modes refuse both calls, which is no harm.
void take_owner_and_mode(int fd, const struct stat& like) {
  const bool has_owner = fchown(fd, like.st_uid, like.st_gid) == 0;
  fchmod(fd, like.st_mode & (has_owner ? 07777 : 01777));
}

enum class Flush : bool { later, now };

int flush_to_disk(int fd, Flush flush) {
  return flush == Flush::now && fsync(fd) != 0 && errno != EINVAL ? errno : 0;
}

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

  int fill(Bytes bytes, Flush flush) {
    if (const int error = write_fully(file_.get(), bytes))
      return error;
    if (like_)
      take_owner_and_mode(file_.get(), *like_);
    if (const int error = flush_to_disk(file_.get(), flush))
      return error;
    return close_checked(file_);
  }

  bool has_owner_of(const struct stat& other) {
    struct stat own {};
    return stat(path_.data(), &own) == 0 && own.st_uid == other.st_uid &&
           own.st_gid == other.st_gid;
  }
  bool has_attributes_of_target() { return have_same_attributes(target_, path_.data()); }

  int replace_target() {
    if (rename(path_.data(), target_) != 0)
      return errno;
    exists_ = false;
    return 0;
  }

private:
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

int write_at(int fd, size_t offset, Bytes bytes) {
  return lseek(fd, static_cast<off_t>(offset), SEEK_SET) < 0 ? errno : write_fully(fd, bytes);
}

/// What a failed write must put back. That of a file which may only be written is unknown.
Result<Bytes> read_start(const char* path, const Buffer& room) {
  const Descriptor file(open(path, O_RDONLY | O_CLOEXEC));
  if (!file)
    return errno == EACCES ? Result<Bytes>(Bytes()) : Error{errno};
  const Result<size_t> size = read_fully(file.get(), 0, room.data(), room.size());
  return size ? Result<Bytes>(room.bytes().first(*size)) : size.error();
}

/// One change of a file's contents. Its functions return 0 or an errno value.
class Replacement {
public:
  Replacement(const char* path, Bytes bytes, Flush flush)
      : path_(path), target_(end_of_links(path)), bytes_(bytes), flush_(flush) {}

  /// `like` is a descriptor, or -1.
  int prepare(int like) {
    if (like != -1 && fstat(like, &like_.emplace()) != 0)
      return errno;
    if (stat(path_, &old_.emplace()) != 0) {
      old_.reset();
      return errno == ENOENT ? 0 : errno;
    }
    has_name_ = S_ISREG(old_->st_mode) && is_name_of(target_, *old_);
    keeps_inode_ = !has_name_ || is_reached_otherwise(path_, *old_, like);
    const Descriptor& file = writable_.emplace(open(path_, O_WRONLY | O_CLOEXEC | O_NOCTTY));
    refusal_ = file ? 0 : errno;
    return 0;
  }

  /// Why the old file may not be written to.
  int refusal() const { return refusal_; }
  bool is_new() const { return !old_; }
  bool could_rename_over_old() const { return old_ && !keeps_inode_; }

  int run() {
    // A program that is running, or a read-only file, can only be renamed over.
    if (!old_ || (has_name_ && (refusal_ == ETXTBSY || refusal_ == EACCES)))
      return rename_over(false);
    if (refusal_)
      return refusal_;
    const int error = keeps_inode_ ? EPERM : rename_over(true);
    return forbids_only_renaming(error) ? overwrite() : error;
  }

  int overwrite() {
    if (!S_ISREG(old_->st_mode)) {
      const int error = write_fully(writable_->get(), bytes_);
      return error ? error : close_checked(*writable_);
    }
    const Buffer room(std::min<uint64_t>(old_->st_size, bytes_.size()));
    const Result<Bytes> old_start = read_start(path_, room);
    if (const int error = old_start ? detach_mappings(*old_) : old_start.error().code)
      return error;
    const BlockedSignals until_it_is_whole;
    const int fd = writable_->get();
    const int error = write_in_place(fd, room.size());
    if (error && ftruncate(fd, old_->st_size) == 0)
      std::ignore = write_at(fd, 0, *old_start);
    if (!error && like_)
      take_owner_and_mode(fd, *like_);
    return error;
  }

private:
  /// As in a closed, sticky or read-only directory, or where the file is a mount point.
  static bool forbids_only_renaming(int error) {
    return error == EACCES || error == EPERM || error == EROFS || error == EBUSY ||
           error == EXDEV || error == ENAMETOOLONG;
  }

  int rename_over(bool must_pass_for_old) {
    const std::optional<struct stat>& model = like_ ? like_ : old_;
    Sibling sibling(target_.c_str(), model ? &*model : nullptr);
    if (const int error = sibling.exists() ? sibling.fill(bytes_, flush_) : errno)
      return error;
    if (must_pass_for_old &&
        !((like_ || sibling.has_owner_of(*old_)) && sibling.has_attributes_of_target()))
      return EPERM;
    return sibling.replace_target();
  }

  /// The part that needs new room goes first, and the old end is cut off last.
  int write_in_place(int fd, size_t overlap) const {
    if (const int error = write_at(fd, overlap, bytes_.subspan(overlap)))
      return error;
    if (const int error = write_at(fd, 0, bytes_.first(overlap)))
      return error;
    if (const int error = flush_to_disk(fd, flush_))
      return error;
    Descriptor twin(fcntl(fd, F_DUPFD_CLOEXEC, 0));
    if (const int error = twin ? close_checked(twin) : errno)
      return error;
    return ftruncate(fd, static_cast<off_t>(bytes_.size())) == 0 ? 0 : errno;
  }

  const char* path_;
  std::string target_;
  Bytes bytes_;
  Flush flush_;
  std::optional<struct stat> like_;
  std::optional<struct stat> old_;
  std::optional<Descriptor> writable_;
  int refusal_ = 0;
  bool has_name_ = false;
  bool keeps_inode_ = false;
};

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
  Replacement replacement(path, bytes, Flush::now);
  const int error = replacement.prepare(like);
  return error ? error : replacement.run();
}

void rewrite_file(const char* path, Bytes bytes, const char* caller) {
  Replacement replacement(path, bytes, Flush::later);
  int error = replacement.prepare(-1);
  if (error || replacement.refusal())
    fail(error ? error : replacement.refusal(), "%s: cannot create %s", caller, path);
  error = replacement.run();
  // GNU needs no room for a second copy.
  if ((error == ENOSPC || error == EDQUOT) && replacement.could_rename_over_old())
    error = replacement.overwrite();
  if (error)
    fail(error, "%s: cannot %s %s", caller, replacement.is_new() ? "create" : "write", path);
}

} // namespace ctf
