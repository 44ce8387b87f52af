// What a file says of a type and a record has no room for. Readers note it, copies for writing
// carry it along, and whoever can use it asks. Most dicts have none, and pay nothing.
#pragma once

#include "model/ids.h"
#include "support/bytes.h"

#include <span>

namespace ctf {

/// What is true or false of a whole type.
enum class Flag : uint8_t {
  /// Iteration passes over it: the reader made it, or the file does not count it as a type.
  unlisted,
  /// A forward whose file does not say what it stands for, so it is taken for a struct.
  implied_tag,
  /// An unlisted type that its file marks as root.
  marked_root,
  /// The library has placed its members, and added no padding after them. It is not packed.
  laid_out_here,
};

/// What has a value. It is about one member, enumerator or parameter, or else the whole type.
enum class Subject : uint8_t {
  upper_half,     ///< Of a 64-bit offset or value, whose lower half is in the record.
  parameter_name, ///< A StringRef.
  tag,            ///< A StringRef: an attribute's text. There can be several.
  linkage,        ///< Of the function or variable that the type stands for.
};

struct Detail {
  static constexpr uint32_t whole_type = UINT32_MAX;

  TypeIndex type;
  Subject subject;
  uint32_t item;
  uint32_t value;
};

class Facts {
public:
  bool has(TypeIndex type, Flag flag) const { return flags_of(type) & bit_of(flag); }
  /// The first such detail, or null.
  const Detail* find(TypeIndex type, Subject subject, uint32_t item) const;
  /// By subject, then item.
  std::span<const Detail> details_of(TypeIndex type) const;

  void set(TypeIndex type, Flag flag, bool value = true);
  /// Details are added by ascending type, subject and item.
  void add(const Detail& detail);
  /// Gives `type` all the facts of another dict's type. The two dicts must share their strings.
  void copy(TypeIndex type, const Facts& source, TypeIndex source_type);

private:
  static constexpr uint8_t bit_of(Flag flag) { return 1U << static_cast<unsigned>(flag); }
  uint8_t flags_of(TypeIndex type) const { return type.value < flags_.size() ? flags_[type] : 0; }
  void set_flags(TypeIndex type, uint8_t flags);

  /// Ends at the last type that has had a flag.
  ByIndex<std::vector<uint8_t>> flags_;
  std::vector<Detail> details_;
};

} // namespace ctf
