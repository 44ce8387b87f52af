// The values that a file gives for a type, and that its record has no room for.
//
// Some files also give IDs to things that are no types, such as functions and data sections. These
// are annotations. Each has an unlisted record of unknown kind, and its first detail says the rest.
#pragma once

#include "model/ids.h"
#include "support/bytes.h"

#include <ctf-ext.h>

namespace ctf {

/// Each comment names the fields of a Detail that count.
enum class Subject : uint8_t {
  /// `role`, `name`, `type` and `value`; for a tag, `item` and `is_attribute` too.
  annotation,
  /// Of member `item`'s offset, in `value`.
  upper_half,
  /// Enumerator `item` has `name` and `value`. If the record lacks one or cuts it, all are here.
  enumerator,
  /// `value` is 1 for a signed enum. It is given only where the values would suggest otherwise.
  sign,
  /// `item` and `name`.
  parameter_name,
  /// `item`, `name` and `is_attribute`. The tags on one item's type come outermost first.
  type_tag,
  declaration_tag,
  /// Entry `item` of a data section is annotation `type`. `value` is its offset, above its size.
  entry,
};

/// What an annotation stands for. Any other value is a record that was stepped over.
enum class Role : uint8_t {
  function = CTF_EXT_K_FUNC_LINKAGE, ///< Its value is a CTF_EXT_LINKAGE_.
  variable = CTF_EXT_K_VAR,          ///< The same.
  section = CTF_EXT_K_DATASEC,       ///< Its value is its size.
  /// Its value is 1 if the tag is no detail of its target, which is another dict's.
  declaration_tag = CTF_EXT_K_DECL_TAG,
  type_tag = CTF_EXT_K_TYPE_TAG,
};

struct Detail {
  static constexpr uint32_t whole_type = UINT32_MAX;

  Subject subject;
  Role role{};
  /// The text of the tag is a whole C attribute.
  bool is_attribute = false;
  /// The position of a member, enumerator or parameter.
  uint32_t item = whole_type;
  StringRef name{};
  TypeId type{};
  uint64_t value = 0;

  bool declares() const { return role == Role::function || role == Role::variable; }
  /// Of an entry.
  uint32_t offset() const { return value >> 32; }
  uint32_t size() const { return value; }
};

/// Those of one type: by subject, then item.
struct DetailList : std::span<const Detail> {
  DetailList() = default;
  DetailList(const Detail* first, const Detail* last) : span(first, last) {}

  DetailList about(Subject subject) const;
  DetailList about(Subject subject, uint32_t item) const;
};

/// The details of all of a dict's types.
class Details {
public:
  DetailList of(TypeIndex type) const {
    if (type.value >= ends_.size())
      return {};
    return {all_.data() + (type.value == 0 ? 0 : ends_[type.value - 1]),
            all_.data() + ends_[type.value]};
  }
  std::span<const Detail> all() const { return all_; }

  void reserve(size_t types, size_t details) {
    ends_.reserve(types);
    all_.reserve(details);
  }
  /// By ascending type, subject and item.
  void add(TypeIndex type, const Detail& detail) {
    assert(type.value + size_t{1} >= ends_.size());
    if (all_.size() == UINT32_MAX)
      throw std::bad_alloc();
    while (ends_.size() <= type.value)
      ends_.push_back(all_.size());
    all_.push_back(detail);
    ++ends_.back();
  }

private:
  Table<Detail> all_;
  /// Ends at the last type that has a detail.
  Table<uint32_t> ends_;
};

} // namespace ctf
