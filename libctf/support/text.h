// Building text without iostreams.
#pragma once

#include "support/bytes.h"

#include <charconv>
#include <cstdarg>
#include <cstdio>
#include <string_view>

namespace ctf {

using MallocText = std::unique_ptr<char, FreeDeleter>;

/// Null when memory runs out.
[[gnu::format(printf, 1, 0)]] inline MallocText format_text(const char* format,
                                                            va_list arguments) noexcept {
  char* text = nullptr;
  return MallocText(vasprintf(&text, format, arguments) < 0 ? nullptr : text);
}

/// A NUL-terminated copy that a C caller can free().
inline char* malloc_copy(std::string_view text) {
  auto* copy = static_cast<char*>(std::malloc(text.size() + 1));
  if (!copy)
    throw std::bad_alloc();
  if (!text.empty())
    std::memcpy(copy, text.data(), text.size());
  copy[text.size()] = '\0';
  return copy;
}

struct Hex {
  uint64_t value;
};
/// Exactly that many, and no prefix.
struct HexDigits {
  uint32_t value;
  unsigned count;
};
struct Decimal {
  int64_t value;
};
struct Unsigned {
  uint64_t value;
};

/// A word that is copied by one move, whatever its length.
struct ShortText {
  constexpr ShortText() = default;
  constexpr ShortText(const char* text)
      : size(std::string_view(text).copy(letters, sizeof letters)) {}

  char letters[15]{};
  uint8_t size = 0;
};

/// An append-only string that stays off the heap while it is short.
class Text {
public:
  Text() = default; // NOLINT(cppcoreguidelines-pro-type-member-init)
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;

  size_t size() const { return size_; }
  char* data() { return data_; }
  std::string_view view() const { return {data_, size_}; }
  void truncate(size_t size) { size_ = size; }
  /// For a text that is still short, and is about to get that many bytes.
  void expect(size_t size) {
    if (data_ == small_ && size > capacity_) {
      heap_ = Buffer(size);
      move_to_heap();
    }
  }
  /// The text and a NUL, without a copy of a long one. It ends this object's use.
  Buffer release() {
    expect(sizeof small_ + 1);
    *this << '\0';
    heap_.truncate(size_);
    return std::move(heap_);
  }

  Text& operator<<(std::string_view text) {
    std::memcpy(extend(text.size()), text.data(), text.size());
    return *this;
  }
  template <std::same_as<ShortText> Word> Text& operator<<(const Word& word) {
    std::memcpy(extend(sizeof word), &word, sizeof word);
    size_ -= sizeof word - word.size;
    return *this;
  }
  Text& operator<<(char letter) {
    *extend(1) = letter;
    return *this;
  }
  Text& operator<<(Hex number) { return (*this << "0x").digits(number.value, 16); }
  Text& operator<<(Decimal number) { return digits(number.value, 10); }
  Text& operator<<(Unsigned number) { return digits(number.value, 10); }
  Text& operator<<(HexDigits number) {
    while (number.count-- > 0)
      *this << "0123456789abcdef"[number.value >> 4 * number.count & 15];
    return *this;
  }
  void indent(size_t spaces) { std::memset(extend(spaces), ' ', spaces); }

private:
  template <class T> Text& digits(T value, int base) {
    constexpr size_t longest = 20;
    char* first = extend(longest);
    size_ = std::to_chars(first, first + longest, value, base).ptr - data_;
    return *this;
  }
  char* extend(size_t count) {
    if (count > capacity_ - size_) [[unlikely]]
      grow(count);
    return data_ + std::exchange(size_, size_ + count);
  }
  [[gnu::noinline]] void grow(size_t count) {
    heap_.extend(size_ + count);
    move_to_heap();
  }
  void move_to_heap() {
    if (data_ == small_)
      std::memcpy(heap_.data(), small_, size_);
    data_ = reinterpret_cast<char*>(heap_.data());
    capacity_ = heap_.size();
  }

  char small_[256];
  char* data_ = small_;
  size_t size_ = 0;
  size_t capacity_ = sizeof small_;
  Buffer heap_;
};

} // namespace ctf
