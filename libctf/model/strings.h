#pragma once

#include "model/ids.h"
#include "support/arena.h"
#include "support/flat_table.h"
#include "support/limits.h"

#include <algorithm>
#include <optional>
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
///
/// A reference is an offset into the stored strings or, with the top bit set, into the ELF file's.
/// Those of added strings count down from the highest below that, far from any damaged stored one.
class Strings {
public:
  Strings() = default;
  Strings(StringSection stored, StringSection external) : stored_(stored), external_(external) {}
  /// Strings in which the same references give the same texts, which they borrow from these.
  Strings borrowed() const;

  static constexpr bool is_external(StringRef ref) { return ref.value & external_bit; }
  /// Nothing if the offset is beyond the reach of a reference.
  static constexpr std::optional<StringRef> external_ref(uint32_t offset) {
    return offset < external_bit ? std::optional(StringRef(offset | external_bit)) : std::nullopt;
  }
  static constexpr StringRef added_ref(size_t position) { return StringRef(highest - position); }
  /// For a reference to no added string, this is at least added_count().
  static constexpr uint32_t added_position(StringRef ref) { return highest - ref.value; }

  const StringSection& stored() const { return stored_; }
  const StringSection& external() const { return external_; }
  size_t added_count() const { return added_.size(); }
  /// The table that a dump shows and a write starts from.
  StringSection latest_table() const {
    return written_.size() != 0 ? StringSection(written_.bytes()) : stored_;
  }

  /// Null if the reference leads nowhere.
  const char* find(StringRef ref) const {
    if (!ref)
      return "";
    if (ref.value < stored_.size()) [[likely]]
      return stored_.find(ref.value);
    if (is_external(ref))
      return external_.find(ref.value & ~external_bit);
    return added_position(ref) < added_.size() ? added_[added_position(ref)] : nullptr;
  }

  /// As find, but with no branch between named and nameless, for when they come in any order.
  const char* find_unpredictable(StringRef ref) const {
    const char* const bases[] = {stored_.view().data(), ""};
    return ref.value < stored_.size() ? bases[!ref] + ref.value : find(ref);
  }

  /// As find, with missing_name for a bad reference.
  const char* operator[](StringRef ref) const {
    const char* text = find(ref);
    return text ? text : missing_name;
  }

  void prefetch(StringRef ref) const {
    __builtin_prefetch(
        reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(stored_.view().data()) + ref.value));
  }

  /// A reference to a copy of `text`, the same for equal texts. 0 for null or "".
  StringRef intern(const char* text);
  /// Adds borrowed texts in order. It cannot fail after make_room for them.
  void add_all(Table<const char*> texts) noexcept { append_all(added_, std::move(texts)); }
  void make_room(size_t more) { reserve_for_append(added_, more); }
  /// The table that the dict has just been written with. An empty one goes back to the stored.
  void set_latest_table(Buffer table) noexcept { written_ = std::move(table); }

private:
  static constexpr uint32_t external_bit = 0x80000000;
  static constexpr uint32_t highest = external_bit - 1;

  StringSection stored_;
  StringSection external_;
  Table<const char*> added_;
  NameMapTo<StringRef> interned_;
  Arena copies_;
  Buffer written_;
};

} // namespace ctf
