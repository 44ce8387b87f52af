#pragma once

#include "model/record.h"
#include "support/limits.h"

#include <algorithm>
#include <string_view>

namespace ctf {

/// A table of NUL-terminated strings. Bytes after the last NUL belong to no string, and a table
/// with too many of those has no strings.
class StringSection {
public:
  StringSection() = default;
  explicit StringSection(Bytes bytes) : data_(reinterpret_cast<const char*>(bytes.data())) {
    const Bytes tail = bytes.last(std::min(bytes.size(), limits::unterminated_bytes + 1));
    if (const void* last = tail.empty() ? nullptr : memrchr(tail.data(), '\0', tail.size()))
      size_ = static_cast<const char*>(last) + 1 - data_;
  }

  bool exists() const { return data_ != nullptr; }
  size_t size() const { return size_; }
  std::string_view view() const { return {data_, size_}; }
  const char* find(uint64_t offset) const { return offset < size_ ? data_ + offset : nullptr; }

private:
  const char* data_ = nullptr;
  size_t size_ = 0;
};

/// GNU's stand-in for a name that a bad reference hides. Its address tells it from a real one.
inline constexpr char missing_name[] = "(?)";

/// Turns a dict's string references into text, which stays in place as long as the dict lives.
class Strings {
public:
  static constexpr StringRef external_bit = 0x80000000;

  StringSection stored;
  StringSection external;
  /// Their references count down from the highest, far from any damaged stored one.
  Table<const char*> added;
  /// The table that the dict was last written with, which the next write extends.
  Buffer written;

  static constexpr StringRef added_ref(size_t index) { return CTF_MAX_NAME - index; }

  /// The table that a dump shows and a write starts from.
  StringSection latest_table() const {
    return written.size() != 0 ? StringSection(written.bytes()) : stored;
  }

  /// Null if the reference leads nowhere.
  const char* find(StringRef ref) const {
    if (ref == 0)
      return "";
    if (ref < stored.size()) [[likely]]
      return stored.find(ref);
    if (ref & external_bit)
      return external.find(ref & ~external_bit);
    return CTF_MAX_NAME - ref < added.size() ? added[CTF_MAX_NAME - ref] : nullptr;
  }

  void prefetch(StringRef ref) const {
    __builtin_prefetch(
        reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(stored.view().data()) + ref));
  }

  /// As find, with GNU's placeholder for a bad reference.
  const char* operator[](StringRef ref) const {
    const char* text = find(ref);
    return text ? text : missing_name;
  }
};

} // namespace ctf
