#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

namespace ctf {

/// A stack of plain values that stays off the heap until it outgrows `Inline` of them.
template <class T, size_t Inline> class SmallStack {
public:
  SmallStack() {} // NOLINT(modernize-use-equals-default): leaves the storage untouched
  SmallStack(const SmallStack& other) {
    for (size_t i = 0; i < other.size(); ++i)
      push(other[i]);
  }
  SmallStack& operator=(const SmallStack&) = delete;

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](size_t at) { return data_[at]; }
  const T& operator[](size_t at) const { return data_[at]; }
  T& top() { return data_[size_ - 1]; }

  /// After this, one push cannot fail.
  void make_room() {
    if (size_ == capacity_) [[unlikely]]
      grow();
  }
  void push(const T& value) {
    make_room();
    std::construct_at(data_ + size_++, value);
  }
  void truncate(size_t size) { size_ = size; }
  void pop() { --size_; }

private:
  [[gnu::noinline]] void grow() {
    static_assert(std::is_trivially_destructible_v<T>);
    // Bytes, so that no constructor touches the half that is not yet in use.
    auto grown = std::make_unique_for_overwrite<std::byte[]>(sizeof(T) * capacity_ * 2);
    T* const values = reinterpret_cast<T*>(grown.get());
    std::uninitialized_copy_n(data_, size_, values);
    heap_ = std::move(grown);
    data_ = values;
    capacity_ *= 2;
  }

  union {
    T small_[Inline];
  };
  T* data_ = small_;
  size_t size_ = 0;
  size_t capacity_ = Inline;
  std::unique_ptr<std::byte[]> heap_;
};

} // namespace ctf
