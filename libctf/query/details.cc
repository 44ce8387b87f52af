#include "query/details.h"

#include "query/members.h"

namespace ctf {
namespace {

enum class Dropped : uint8_t {
  wide_enumerators,
  signs,
  parameter_names,
  type_tags,
  declaration_tags,
  linkage,
  sections,
  unknown_records,
  nothing,
};

constexpr char dropped_titles[][40] = {"enumerators that do not fit 32 bits",
                                       "the signs of enums",
                                       "parameter names",
                                       "type tags",
                                       "declaration tags",
                                       "the linkages of functions and variables",
                                       "data sections",
                                       "records of unknown kinds"};

Dropped loss_of_annotation(Role role) {
  switch (role) {
  case Role::function:
  case Role::variable:
    return Dropped::linkage;
  case Role::section:
    return Dropped::sections;
  case Role::declaration_tag:
    return Dropped::declaration_tags;
  case Role::type_tag:
    return Dropped::type_tags;
  }
  return Dropped::unknown_records;
}

Dropped loss_of(Type type, const Detail& detail) {
  switch (detail.subject) {
  case Subject::annotation:
    return loss_of_annotation(detail.role);
  case Subject::enumerator:
    if (std::in_range<int32_t>(static_cast<int64_t>(detail.value)))
      break;
    // The record has either cut an unsigned value to an int, or left a wider one out.
    return WholeEnumerators(type).size() == type.record().vlen() ? Dropped::signs
                                                                 : Dropped::wide_enumerators;
  case Subject::sign:
    return Dropped::signs;
  case Subject::parameter_name:
    return Dropped::parameter_names;
  case Subject::type_tag:
    return Dropped::type_tags;
  case Subject::declaration_tag:
    return Dropped::declaration_tags;
  case Subject::upper_half:
  case Subject::entry:
    break;
  }
  return Dropped::nothing;
}

} // namespace

WholeEnumerator WholeEnumerators::operator[](uint32_t at) const {
  const Strings& strings = type_.owner->strings();
  if (!details_.empty())
    return {strings[details_[at].name], static_cast<int64_t>(details_[at].value)};
  const Enumerator enumerator = type_.record().enumerator(at);
  return {strings[enumerator.name], enumerator.value};
}

std::optional<int64_t> WholeEnumerators::value_of(const char* name) const {
  if (details_.empty()) {
    const std::optional<uint32_t> position = position_of(type_, name);
    return position ? std::optional((*this)[*position].value) : std::nullopt;
  }
  const Detail* found = type_.owner->indexes().details().find_enumerator(type_.index, name);
  return found ? std::optional<int64_t>(found->value) : std::nullopt;
}

int64_t WholeEnumerators::value_in_record(uint32_t at) const {
  // A record that leaves some out cuts none.
  return size() == type_.record().vlen() ? (*this)[at].value : type_.record().enumerator(at).value;
}

bool WholeEnumerators::is_signed() const {
  if (const DetailList sign = type_.details().about(Subject::sign); !sign.empty())
    return sign[0].value != 0;
  for (uint32_t at = 0; at < size(); ++at)
    if ((*this)[at].value < 0)
      return true;
  return false;
}

Result<Type> find_annotation(const Dict& dict, TypeId id) {
  const Type type = CTF_TRY(dict.find(id));
  if (!type.is_annotation())
    return Error{ECTF_NOTYPEDAT};
  return type;
}

const char* parameter_name(Type function, uint32_t at) {
  const DetailList found = function.details().about(Subject::parameter_name, at);
  return found.empty() ? "" : function.owner->strings()[found[0].name];
}

void warn_of_dropped_details(std::span<const Dict* const> dicts, MessageQueue& messages) {
  std::array<const char*, std::size(dropped_titles) + 1> examples{};
  for (const Dict* dict : dicts)
    if (dict->is_annotated())
      for (const Type type : dict->own_types())
        for (const Detail& detail : type.details())
          if (const char*& example = examples[static_cast<size_t>(loss_of(type, detail))];
              !example || !*example)
            example = detail.name ? dict->strings()[detail.name] : type.name();
  for (size_t loss = 0; loss < std::size(dropped_titles); ++loss)
    if (const char* example = examples[loss])
      messages.warn("%s are dropped: CTF has no place for them%s%s", dropped_titles[loss],
                    *example ? "; the first is " : "", example);
}

void warn_of_outline(MessageQueue& messages) {
  messages.warn("a module's distilled base, whose structs and enums are empty, is merged in: give "
                "the module its real base to have them whole");
}

} // namespace ctf
