// Members as the compiler laid them out, whichever way their file stores them.
//
// Damage throws a Failure. A type that is merely not described, or is in a missing parent, does
// not.
#pragma once

#include "query/types.h"

namespace ctf {

/// Sums of a few offsets and sizes below this cannot overflow.
inline constexpr uint64_t most_bits = uint64_t{1} << 62;

/// What an object of some type consists of.
struct Contents {
  /// Resolved, and no array or slice.
  Type element;
  uint64_t size;
  bool is_array;
};

/// Nothing if no object of that type can be laid out.
std::optional<Contents> contents_of(const Dict& dict, TypeId id);

struct MemberField {
  const char* name = "";
  TypeId type{};
  /// Among the members of its record.
  uint32_t position = 0;
  uint64_t first_bit = 0;
  /// Without contents, those up to the next member.
  uint64_t bits = 0;
  /// For a bit-field, of the type that it was declared with.
  std::optional<Contents> contents{};
  bool is_bit_field = false;
  /// The file gives no width, so it has all the bits that it can have.
  bool is_width_guessed = false;
  /// Its type is too large for its place, as when the size of pointers is wrongly assumed.
  bool overlaps = false;

  uint64_t end() const { return first_bit + bits; }
  /// Its members count as those of its container.
  bool is_transparent() const {
    return !*name && contents && !contents->is_array && has_members(contents->element.kind());
  }
};

/// Appends them by ascending offset, without unnamed bit-fields.
void append_fields(const Dict& dict, Type container, std::vector<MemberField>& fields);

/// The same, with the fields of transparent ones in their place. Returns how many it has passed.
size_t append_named_fields(const Dict& dict, Type container, std::vector<MemberField>& fields);

/// The direct member of that name, if it can be found and laid out without looking at them all.
std::optional<MemberField> plain_field(const Dict& dict, Type container, std::string_view name);

uint64_t bits_in(Type container);

/// Follows the fields of one struct or union.
class HoleFinder {
public:
  explicit HoleFinder(Type container) : size_(bits_in(container)) {}

  /// The unused bits before the next field.
  uint64_t pass(const MemberField& field) {
    const uint64_t hole = up_to(std::min(field.first_bit, size_));
    end_ = std::max(end_, field.end());
    return hole;
  }
  /// Those after the last.
  uint64_t padding() const { return up_to(size_); }

private:
  uint64_t up_to(uint64_t bit) const { return bit - std::min(bit, end_); }

  uint64_t size_;
  uint64_t end_ = 0;
};

/// The enum that an integer such as `colour:4` stands for, or else the type itself.
Type declared_base(const Dict& dict, Type type);

inline bool is_void(Type type) {
  return type.kind() == Kind::integer && type.record().encoding().cte_bits == 0 &&
         (type.record().size() == 0 || std::strcmp(type.name(), "void") == 0);
}

inline bool is_untagged(Type type) { return is_tagged(type.kind()) && !*type.name(); }

} // namespace ctf
