// A record as BTF stores it, which is called an entry here to tell it from the model's. It is three
// words, and then data words, all in the host's byte order.
#pragma once

#include "support/bytes.h"

#include <array>

namespace ctf::btf {

/// A file can hold any value below code_count.
enum class Code : uint8_t {
  integer = 1,
  pointer,
  array,
  structure,
  union_,
  enumeration,
  forward,
  typedef_,
  volatile_,
  const_,
  restrict_,
  function,
  prototype,
  variable,
  section,
  floating,
  declaration_tag,
  type_tag,
  wide_enumeration,
};
inline constexpr size_t code_count = 128;

inline constexpr uint32_t most_items = (1U << 24) - 1;
/// With its struct's flag, a member's offset has this many bits, and its width lies above them.
inline constexpr unsigned offset_bits = 24;
inline constexpr uint32_t offset_mask = (1U << offset_bits) - 1;

constexpr uint32_t info_word(Code code, bool flag, uint32_t count) {
  return uint32_t{flag} << 31 | static_cast<uint32_t>(code) << 24 | count;
}

class Entry {
public:
  static constexpr size_t head_bytes = 12;

  Entry() = default;
  explicit Entry(const std::byte* start) : start_(start) {}
  explicit operator bool() const { return start_ != nullptr; }

  uint32_t name() const { return load<uint32_t>(start_); }
  Code code() const { return static_cast<Code>(info() >> 24 & (code_count - 1)); }
  bool flag() const { return info() >> 31; }
  /// The number of items or, for a function, its linkage.
  uint32_t count() const { return info() & most_items; }
  /// A size or a type ID.
  uint32_t third() const { return load<uint32_t>(start_ + 8); }
  uint32_t data(size_t word) const { return load<uint32_t>(start_ + head_bytes + 4 * word); }

private:
  uint32_t info() const { return load<uint32_t>(start_ + 4); }

  const std::byte* start_ = nullptr;
};

/// The bytes that follow an entry's head once, and for each item.
struct Extent {
  static constexpr uint8_t unknown = UINT8_MAX;

  uint8_t fixed = unknown;
  uint8_t item = 0;

  bool is_known() const { return fixed != unknown; }
  uint64_t length_of(Entry entry) const {
    return Entry::head_bytes + fixed + uint64_t{entry.count()} * item;
  }
};
using Extents = std::array<Extent, code_count>;

/// The last three tell where the arguments of inlined calls live. They are stepped over.
inline constexpr Extents known_extents{{{},     {4, 0},  {0, 0}, {12, 0}, {0, 12}, {0, 12},
                                        {0, 8}, {0, 0},  {0, 0}, {0, 0},  {0, 0},  {0, 0},
                                        {0, 0}, {0, 8},  {4, 0}, {0, 12}, {0, 0},  {4, 0},
                                        {0, 0}, {0, 12}, {4, 4}, {0, 4},  {0, 12}}};

constexpr bool has_members(Code code) { return code == Code::structure || code == Code::union_; }
constexpr bool is_enum(Code code) {
  return code == Code::enumeration || code == Code::wide_enumeration;
}
constexpr bool cites_in_head(Code code) {
  return code == Code::pointer || (code >= Code::typedef_ && code <= Code::variable) ||
         code == Code::declaration_tag || code == Code::type_tag;
}

/// The item of what is about a whole entry.
inline constexpr uint32_t no_item = UINT32_MAX;

/// Calls `visit(id, item)` for each type ID in the entry, by ascending item.
template <class Visit> void for_each_id(Entry entry, Visit visit) {
  const Code code = entry.code();
  const size_t words = known_extents[static_cast<size_t>(code)].item / 4;
  if (has_members(code) || code == Code::prototype || code == Code::section)
    for (uint32_t item = 0; item < entry.count(); ++item)
      visit(entry.data(item * words + (code != Code::section)), item);
  if (code == Code::array) {
    visit(entry.data(0), no_item);
    visit(entry.data(1), no_item);
  }
  if (cites_in_head(code))
    visit(entry.third(), no_item);
}

/// Calls `visit(offset)` for each name in the entry.
template <class Visit> void for_each_name(Entry entry, Visit visit) {
  const Code code = entry.code();
  const size_t words = known_extents[static_cast<size_t>(code)].item / 4;
  visit(entry.name());
  if (has_members(code) || is_enum(code) || code == Code::prototype)
    for (uint32_t item = 0; item < entry.count(); ++item)
      visit(entry.data(item * words));
}

} // namespace ctf::btf
