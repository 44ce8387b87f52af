#include "support/mapping.h"

#include "support/descriptor.h"
#include "support/mutex.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>

namespace ctf {
namespace {

/// An entry in the list of all mappings.
class Mapping {
public:
  Mapping(int fd, const struct stat& file)
      : file_(file), address_(mmap(nullptr, size(), PROT_READ, MAP_PRIVATE, fd, 0)) {
    const std::lock_guard lock(list_mutex);
    next_ = std::exchange(first, this);
    if (next_)
      next_->link_ = &next_;
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() {
    {
      const std::lock_guard lock(list_mutex);
      *link_ = next_;
      if (next_)
        next_->link_ = link_;
    }
    if (address())
      munmap(address_, size());
  }

  const void* address() const { return address_ == MAP_FAILED ? nullptr : address_; }

  static int detach_all(const struct stat& file) {
    const std::lock_guard lock(list_mutex);
    for (Mapping* mapping = first; mapping; mapping = mapping->next_)
      if (mapping->address() && !mapping->is_copy_ && is_same_file(mapping->file_, file))
        if (const int error = mapping->detach(file))
          return error;
    return 0;
  }

private:
  size_t size() const { return static_cast<size_t>(file_.st_size); }

  /// The copy moves in at one stroke, since other threads may be reading.
  int detach(const struct stat& now) {
#ifdef MREMAP_FIXED
    void* copy = mmap(nullptr, size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
#else
    // Memory cannot be moved here, so it belongs to a file that is mapped twice.
    const Descriptor memory(memfd_create("libctf", MFD_CLOEXEC));
    if (!memory || ftruncate(memory.get(), file_.st_size) != 0)
      return errno;
    void* copy = mmap(nullptr, size(), PROT_READ | PROT_WRITE, MAP_SHARED, memory.get(), 0);
#endif
    if (copy == MAP_FAILED)
      return errno;
    std::memcpy(copy, address_, static_cast<size_t>(std::min(file_.st_size, now.st_size)));
#ifdef MREMAP_FIXED
    is_copy_ = mremap(copy, size(), size(), MREMAP_MAYMOVE | MREMAP_FIXED, address_) != MAP_FAILED;
    if (is_copy_)
      return 0;
#else
    is_copy_ =
        mmap(address_, size(), PROT_READ, MAP_SHARED | MAP_FIXED, memory.get(), 0) != MAP_FAILED;
#endif
    munmap(copy, size());
    return is_copy_ ? 0 : ENOMEM;
  }

  static inline constinit StaticMutex list_mutex;
  static inline constinit Mapping* first = nullptr;

  struct stat file_;
  void* address_;
  bool is_copy_ = false;
  Mapping* next_ = nullptr;
  /// What points to this entry.
  Mapping** link_ = &first;
};

} // namespace

std::shared_ptr<const void> map_file(int fd, const struct stat& file) {
  const auto mapping = std::make_shared<Mapping>(fd, file);
  return mapping->address() ? std::shared_ptr<const void>(mapping, mapping->address()) : nullptr;
}

int detach_mappings(const struct stat& file) { return Mapping::detach_all(file); }

} // namespace ctf
