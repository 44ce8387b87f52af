// Where the parts of an object lie.
#pragma once

#include "query/fields.h"

namespace ctf::values {

inline constexpr char overlap_message[] = "member '%s' is not decoded: its type is too large for "
                                          "its place, so the file is damaged or its "
                                          "pointers have another size";

struct Place {
  TypeId type;
  uint64_t first_bit;
  uint64_t bits;
  /// As in a MemberField.
  std::optional<Contents> contents;
  bool is_bit_field = false;
  /// How many bounds of an array that nests inside out are used up.
  uint32_t subscripts = 0;

  static Place of(const MemberField& field, uint64_t base) {
    const uint64_t first_bit = field.first_bit + std::min(base, UINT64_MAX - field.first_bit);
    return {field.type, first_bit, field.bits, field.contents, field.is_bit_field};
  }
  uint64_t end() const { return first_bit + bits; }
  bool is_array() const { return contents && contents->is_array; }
  bool has_members() const {
    return contents && !contents->is_array && ctf::has_members(contents->element.kind());
  }
};

/// The elements of an array.
struct Row {
  uint32_t count;
  Place first;
};

// All of these throw a Failure.

Row row_at(const Dict& dict, const Place& array);

/// Where a path such as "a.b[2].c" leads.
Place follow_path(const Dict& dict, TypeId type, const char* path);

/// A caller's place, if it suits its type and lies within that many bytes.
Place checked_place(const Dict& dict, const ctf_ext_place_t& given, size_t size);

} // namespace ctf::values
