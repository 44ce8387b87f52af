// The three kinds of number that lead somewhere in a dict, and the arithmetic between them.
#pragma once

#include <cassert>
#include <compare>
#include <cstddef>
#include <cstdint>

namespace ctf {

/// How records and callers refer to a type. 0 is no type. Any value may come from a file.
struct TypeId {
  constexpr TypeId() = default;
  constexpr explicit TypeId(uint32_t value) : value(value) {}
  constexpr explicit operator bool() const { return value != 0; }
  constexpr bool operator==(const TypeId&) const = default;
  constexpr auto operator<=>(const TypeId&) const = default;

  uint32_t value = 0;
};

/// No dict has a type of this ID.
inline constexpr TypeId impossible_id{UINT32_MAX};

/// The C interface's IDs can be wider than any real one.
constexpr TypeId id_from_caller(unsigned long id) {
  // A conditional move would delay every query's first load.
  if (__builtin_expect_with_probability(id > impossible_id.value, false, 1.0))
    return impossible_id;
  return TypeId(static_cast<uint32_t>(id));
}

constexpr uint64_t key_bits(TypeId id) { return id.value; }

/// A type's place among the records of its own dict, from 0.
struct TypeIndex {
  constexpr TypeIndex() = default;
  constexpr explicit TypeIndex(size_t value) : value(static_cast<uint32_t>(value)) {}
  constexpr bool operator==(const TypeIndex&) const = default;
  constexpr auto operator<=>(const TypeIndex&) const = default;

  uint32_t value = 0;
};

/// How a record refers to a name; Strings gives the text. 0 is the empty name.
struct StringRef {
  constexpr StringRef() = default;
  constexpr explicit StringRef(uint32_t value) : value(value) {}
  constexpr explicit operator bool() const { return value != 0; }
  constexpr bool operator==(const StringRef&) const = default;

  uint32_t value = 0;
};

constexpr uint64_t key_bits(StringRef ref) { return ref.value; }

/// The IDs of one dict. The lower half of the range is a parent's and the upper half a child's, and
/// neither uses the first ID of its half.
class IdSpace {
public:
  /// That of a parent, or of a dict that stands alone.
  static constexpr IdSpace of_bits(unsigned bits) { return {(1U << (bits - 1)) - 1, 1}; }
  constexpr IdSpace as_parent() const { return {parent_max_, 1}; }
  constexpr IdSpace as_child() const { return {parent_max_, parent_max_ + 2}; }
  constexpr IdSpace as_child_if(bool is_child) const { return is_child ? as_child() : as_parent(); }

  constexpr bool is_child() const { return first_ != 1; }
  constexpr bool has_width_of(IdSpace other) const { return parent_max_ == other.parent_max_; }
  /// How many types there are IDs for.
  constexpr uint32_t capacity() const { return parent_max_ - is_child(); }

  constexpr bool in_parent_range(TypeId id) const { return id.value <= parent_max_; }
  constexpr bool can_express(TypeId id) const { return id.value / 2 <= parent_max_; }
  /// Whether this is a child, and the ID its parent's.
  constexpr bool is_inherited(TypeId id) const { return is_child() && in_parent_range(id); }

  constexpr TypeId id_at(TypeIndex index) const { return TypeId(first_ + index.value); }
  /// For an ID that is not this dict's, the index lies beyond any type that the dict can have.
  constexpr TypeIndex index_of(TypeId id) const { return TypeIndex(id.value - first_); }
  /// How many of this dict's IDs are at most `id`.
  constexpr uint32_t count_up_to(TypeId id) const {
    return id.value < first_ ? 0 : id.value - first_ + 1;
  }

  constexpr bool operator==(const IdSpace&) const = default;

private:
  constexpr IdSpace(uint32_t parent_max, uint32_t first) : first_(first), parent_max_(parent_max) {}

  uint32_t first_;
  uint32_t parent_max_;
};

/// The IDs of created and linked dicts.
inline constexpr IdSpace wide_ids = IdSpace::of_bits(32);

/// A vector or span with an element for each type of a dict.
template <class Elements> struct ByIndex : Elements {
  using Elements::Elements;
  using Elements::operator=;

  decltype(auto) operator[](TypeIndex index) {
    assert(index.value < this->size());
    return Elements::operator[](index.value);
  }
  decltype(auto) operator[](TypeIndex index) const {
    assert(index.value < this->size());
    return Elements::operator[](index.value);
  }
};

} // namespace ctf
