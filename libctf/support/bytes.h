// Raw bytes: access at any alignment, and malloc's memory, which C callers can free.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <utility>
#include <vector>

namespace ctf {

using Bytes = std::span<const std::byte>;
using std::endian;

inline constexpr endian foreign_endian =
    endian::native == endian::little ? endian::big : endian::little;

inline Bytes bytes_at(const void* data, size_t size) {
  return {static_cast<const std::byte*>(data), size};
}

template <class T> T load(const void* at) {
  T value;
  std::memcpy(static_cast<void*>(&value), at, sizeof value);
  return value;
}

template <class T> void store(void* at, T value) { std::memcpy(at, &value, sizeof value); }

/// Converts between the host's byte order and `order`, in either direction.
template <class T> T in_order(T value, endian order) {
  if (order == endian::native)
    return value;
  if constexpr (sizeof(T) == 2)
    return __builtin_bswap16(value);
  else if constexpr (sizeof(T) == 4)
    return __builtin_bswap32(value);
  else if constexpr (sizeof(T) == 8)
    return __builtin_bswap64(value);
  return value;
}

constexpr uint64_t round_up(uint64_t value, uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

struct FreeDeleter {
  void operator()(void* memory) const { std::free(memory); }
};

/// As malloc, for memory that is about to be filled. It throws, and has large blocks mapped in
/// at once or in huge pages: faulting them in a page at a time would cost more than the filling.
void* allocate(size_t size);

inline constexpr size_t huge_page = size_t{2} << 20;

/// A size for a block of which the start will be filled, and an unknown part left untouched. A huge
/// page is quicker to get than an eighth of it in small ones.
constexpr size_t in_huge_pages(size_t size) {
  return size < huge_page / 4 ? size : round_up(size, huge_page);
}

template <class T> struct EagerAllocator {
  using value_type = T;
  EagerAllocator() = default;
  template <class Other> EagerAllocator(EagerAllocator<Other>) {}
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T can be a pointer
  T* allocate(size_t count) { return static_cast<T*>(ctf::allocate(count * sizeof(T))); }
  void deallocate(T* memory, size_t) { std::free(memory); }
  bool operator==(const EagerAllocator&) const = default;
};

/// For vectors that grow with the input.
template <class T> using Table = std::vector<T, EagerAllocator<T>>;

/// After this, append_all of that many elements does not allocate.
template <class Vector> void reserve_for_append(Vector& vector, size_t more) {
  if (!vector.empty())
    vector.reserve(vector.size() + more);
}

template <class Vector, class More> void append_all(Vector& vector, More more) {
  if (vector.empty())
    vector = std::move(more);
  else
    vector.insert(vector.end(), std::move_iterator(more.begin()), std::move_iterator(more.end()));
}

/// A growable run of bytes. Unlike a vector it leaves new bytes untouched.
class Buffer {
public:
  Buffer() = default;
  explicit Buffer(size_t size)
      : data_(static_cast<std::byte*>(allocate(size))), size_(size), capacity_(size) {}
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    data_ = std::move(other.data_);
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, 0);
    return *this;
  }

  std::byte* data() const { return data_.get(); }
  size_t size() const { return size_; }
  Bytes bytes() const { return {data_.get(), size_}; }

  void reserve(size_t capacity) {
    if (capacity > capacity_ || !data_)
      reallocate(capacity);
  }
  /// Adds `count` unset bytes and returns the first.
  std::byte* extend(size_t count) {
    if (count > capacity_ - size_) [[unlikely]] {
      if (count > SIZE_MAX / 2 - size_)
        throw std::bad_alloc();
      reallocate(size_ + (count > size_ ? count : size_));
    }
    return data() + std::exchange(size_, size_ + count);
  }
  void append(Bytes more) {
    if (!more.empty())
      std::memcpy(extend(more.size()), more.data(), more.size());
  }
  template <class T> void put(T value, endian order = endian::native) {
    store(extend(sizeof value), in_order(value, order));
  }
  void pad_to(size_t unit) {
    while (size_ % unit != 0)
      put<uint8_t>(0);
  }
  void truncate(size_t size) { size_ = size; }

  /// Hands the memory to a caller who will free() it.
  std::byte* release() {
    size_ = capacity_ = 0;
    return data_.release();
  }

private:
  [[gnu::noinline]] void reallocate(size_t capacity) {
    std::byte* old = data_.release();
    auto* grown = static_cast<std::byte*>(std::realloc(old, capacity ? capacity : 1));
    data_.reset(grown ? grown : old);
    if (!grown)
      throw std::bad_alloc();
    capacity_ = capacity;
  }

  std::unique_ptr<std::byte, FreeDeleter> data_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

} // namespace ctf
