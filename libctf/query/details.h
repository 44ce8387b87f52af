// Questions that a type's details answer.
#pragma once

#include "model/dict.h"

namespace ctf {

struct WholeEnumerator {
  const char* name;
  int64_t value;
};

/// All of an enum's enumerators, with those that its record lacks or cuts.
class WholeEnumerators {
public:
  explicit WholeEnumerators(Type type)
      : type_(type), details_(type.details().about(Subject::enumerator)) {}

  uint32_t size() const { return details_.empty() ? type_.record().vlen() : details_.size(); }
  WholeEnumerator operator[](uint32_t at) const;
  std::optional<int64_t> value_of(const char* name) const;
  /// That of the enumerator which the record has at that position.
  int64_t value_in_record(uint32_t at) const;
  /// Unless the file says, an enum is unsigned if it can be, as in GCC.
  bool is_signed() const;

private:
  Type type_;
  DetailList details_;
};

/// Some formats have no other way to declare an enum than to leave it empty. Unlike
/// Record::is_empty_enum, this takes an enum of any size.
inline bool may_be_forward(Type type) {
  return type.kind() == Kind::forward ||
         (type.kind() == Kind::enumeration && *type.name() && WholeEnumerators(type).size() == 0);
}

/// The annotation with that ID. ECTF_NOTYPEDAT if it is a type.
Result<Type> find_annotation(const Dict& dict, TypeId id);

/// "" if it has none.
const char* parameter_name(Type function, uint32_t at);

/// For an output that holds records and bindings alone: one warning for each subject that is lost.
void warn_of_dropped_details(std::span<const Dict* const> dicts, MessageQueue& messages);

/// For an output that has the types of an outline.
void warn_of_outline(MessageQueue& messages);

} // namespace ctf
