#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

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
    data_[size_++] = value;
  }
  void truncate(size_t size) { size_ = size; }
  void pop() { --size_; }

private:
  [[gnu::noinline]] void grow() {
    auto grown = std::make_unique<T[]>(capacity_ * 2);
    std::copy_n(data_, size_, grown.get());
    heap_ = std::move(grown);
    data_ = heap_.get();
    capacity_ *= 2;
  }

  union {
    T small_[Inline];
  };
  T* data_ = small_;
  size_t size_ = 0;
  size_t capacity_ = Inline;
  std::unique_ptr<T[]> heap_;
};

} // namespace ctf
