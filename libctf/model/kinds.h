// The one description of each kind of type. Lengths, references, names, byte swapping and hashing
// are all worked out from it.
//
// No switch on a kind has a default, and a missing case is a compile error. So a new kind fails to
// compile until it has a row here, and a case wherever a row is not enough.
#pragma once

#include "support/text.h"

#include <ctf.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <optional>
#include <utility>

namespace ctf {

/// The values are those that the C interface gives.
enum class Kind : uint8_t {
  unknown = CTF_K_UNKNOWN,
  integer = CTF_K_INTEGER,
  floating = CTF_K_FLOAT,
  pointer = CTF_K_POINTER,
  array = CTF_K_ARRAY,
  function = CTF_K_FUNCTION,
  structure = CTF_K_STRUCT,
  union_ = CTF_K_UNION,
  enumeration = CTF_K_ENUM,
  forward = CTF_K_FORWARD,
  typedef_ = CTF_K_TYPEDEF,
  volatile_ = CTF_K_VOLATILE,
  const_ = CTF_K_CONST,
  restrict_ = CTF_K_RESTRICT,
  slice = CTF_K_SLICE,
};

/// C keeps the three kinds of tag apart from each other here, and from all other names.
enum class Namespace : uint8_t { structs, unions, enums, ordinary, none };
inline constexpr size_t namespace_count = 4;

/// What the last word of a record's head holds.
enum class HeadWord : uint8_t { size, reference, tag, unused };

/// One field of what follows the head. A half has 16 bits, and the others 32.
enum class Field : uint8_t { type, name, word, half };

constexpr uint8_t bytes_in(Field field) { return field == Field::half ? 2 : 4; }

class Fields {
public:
  constexpr Fields() = default;
  constexpr Fields(std::initializer_list<Field> fields) : size_(fields.size()) {
    std::copy(fields.begin(), fields.end(), list_.begin());
  }

  constexpr const Field* begin() const { return list_.data(); }
  constexpr const Field* end() const { return list_.data() + size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr uint8_t count(Field field) const { return std::count(begin(), end(), field); }
  constexpr uint8_t bytes() const { return 4 * size_ - 2 * count(Field::half); }
  /// Where the first such field lies.
  constexpr uint8_t offset_of(Field wanted) const {
    uint8_t offset = 0;
    for (const Field* field = begin(); field != end() && *field != wanted; ++field)
      offset += bytes_in(*field);
    return offset;
  }
  constexpr bool operator==(const Fields&) const = default;

private:
  std::array<Field, 3> list_{};
  uint8_t size_ = 0;
};

struct RecordLayout {
  HeadWord head;
  /// Whether the record's name is part of the type, rather than unused or a mere remark.
  bool has_own_name;
  /// What follows the head once, and what follows it for each item.
  Fields fixed{};
  Fields item{};
  /// The number of items is rounded up to even, with zeros.
  bool pads_items = false;

  constexpr bool operator==(const RecordLayout&) const = default;
};

enum class KindGroup : uint8_t { number, container, qualifier, other };

struct KindRow {
  RecordLayout layout;
  KindGroup group;
  Namespace name_space;
  /// A tag's keyword has a space after it.
  ShortText keyword{};
};

/// Nothing for a value that is no kind.
constexpr std::optional<KindRow> describe(Kind kind) {
  using enum Field;
  using enum HeadWord;
  using enum KindGroup;
  using enum Namespace;
  constexpr bool named = true;
  constexpr bool unnamed = false;
  // In a very large struct or union, each member has one more word; see Record::member_size.
  constexpr RecordLayout members{size, named, {}, {name, word, type}};
  switch (kind) {
  case Kind::unknown:
    return {{{unused, named}, other, ordinary}};
  case Kind::integer:
  case Kind::floating:
    return {{{size, named, {word}}, number, ordinary}};
  case Kind::pointer:
    return {{{reference, unnamed}, other, none}};
  case Kind::array:
    return {{{unused, unnamed, {type, type, word}}, other, none}};
  case Kind::function: // gcc names a function's type after the function.
    return {{{reference, unnamed, {}, {type}, true}, other, ordinary}};
  case Kind::structure:
    return {{members, container, structs, "struct "}};
  case Kind::union_:
    return {{members, container, unions, "union "}};
  case Kind::enumeration:
    return {{{size, named, {}, {name, word}}, other, enums, "enum "}};
  case Kind::forward: // Its tag gives its name space.
    return {{{tag, named}, other, none}};
  case Kind::typedef_:
    return {{{reference, named}, other, ordinary}};
  case Kind::volatile_:
    return {{{reference, unnamed}, qualifier, none, "volatile"}};
  case Kind::const_:
    return {{{reference, unnamed}, qualifier, none, "const"}};
  case Kind::restrict_:
    return {{{reference, unnamed}, qualifier, none, "restrict"}};
  case Kind::slice:
    return {{{size, unnamed, {type, half, half}}, other, none}};
  }
  return std::nullopt;
}

inline constexpr size_t kind_count = [] {
  size_t count = 0;
  for (unsigned value = 0; value <= UINT8_MAX; ++value)
    count += describe(static_cast<Kind>(value)).has_value();
  return count;
}();

/// `derive(row)` for each kind. This fails to compile if the kinds' values have a gap.
template <class Derive> constexpr auto for_all_kinds(Derive derive) {
  std::array<decltype(derive(KindRow{})), kind_count> all{};
  for (size_t value = 0; value < kind_count; ++value)
    all[value] = derive(describe(static_cast<Kind>(value)).value());
  return all;
}

inline constexpr auto kind_table = for_all_kinds([](const KindRow& row) { return row; });

constexpr const KindRow& row_of(Kind kind) {
  assert(static_cast<size_t>(kind) < kind_count);
  return kind_table[static_cast<size_t>(kind)];
}

/// Asking one costs no branch and no load.
class KindSet {
public:
  template <class Test> static constexpr KindSet where(Test test) {
    static_assert(kind_count <= 32);
    KindSet set;
    for (size_t value = 0; value < kind_count; ++value)
      set.bits_ |= uint32_t{test(static_cast<Kind>(value))} << value;
    return set;
  }
  constexpr bool has(Kind kind) const { return bits_ >> static_cast<unsigned>(kind) & 1; }

private:
  uint32_t bits_ = 0;
};

template <KindGroup group>
inline constexpr KindSet kinds_in = KindSet::where([](Kind kind) {
  return row_of(kind).group == group;
});

constexpr bool is_number(Kind kind) { return kinds_in<KindGroup::number>.has(kind); }
constexpr bool has_members(Kind kind) { return kinds_in<KindGroup::container>.has(kind); }
constexpr bool is_qualifier(Kind kind) { return kinds_in<KindGroup::qualifier>.has(kind); }
constexpr bool has_items(Kind kind) { return !row_of(kind).layout.item.empty(); }
constexpr Namespace namespace_of(Kind kind) { return row_of(kind).name_space; }

constexpr bool is_tagged(Kind kind) {
  constexpr KindSet tagged =
      KindSet::where([](Kind each) { return namespace_of(each) < Namespace::ordinary; });
  return tagged.has(kind);
}

/// A typedef or a qualifier: what resolving a type strips.
constexpr bool is_alias(Kind kind) {
  constexpr KindSet aliases =
      KindSet::where([](Kind each) { return each == Kind::typedef_ || is_qualifier(each); });
  return aliases.has(kind);
}

/// The kind that defines a tag of that name space.
constexpr Kind kind_of_tag(Namespace space) {
  assert(space < Namespace::ordinary);
  return static_cast<Kind>(CTF_K_STRUCT + static_cast<int>(space));
}

/// The first kind whose records are laid out like this one's.
inline constexpr auto layout_leaders = for_all_kinds([](const KindRow& row) {
  size_t first = 0;
  while (kind_table[first].layout != row.layout)
    ++first;
  return static_cast<Kind>(first);
});

/// Calls `visit.operator()<like>()`, where the constant `like` is a kind of the same layout. Code
/// that follows the table is then as quick as code written out for each layout.
template <class Visit> [[gnu::always_inline]] inline void with_layout_of(Kind kind, Visit visit) {
  const Kind leader = layout_leaders[static_cast<size_t>(kind)];
  const auto try_kind = [&]<Kind like>() __attribute__((always_inline)) {
    if constexpr (layout_leaders[static_cast<size_t>(like)] == like)
      if (leader == like) {
        visit.template operator()<like>();
        return true;
      }
    return false;
  };
  [&]<size_t... values>(std::index_sequence<values...>) __attribute__((always_inline)) {
    (try_kind.template operator()<static_cast<Kind>(values)>() || ...);
  }
  (std::make_index_sequence<kind_count>());
}

} // namespace ctf
