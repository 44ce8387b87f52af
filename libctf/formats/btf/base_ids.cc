#include "formats/btf/base_ids.h"

#include "convert/comparable.h"
#include "convert/uniquify.h"
#include "edit/renest.h"
#include "support/lists.h"

namespace ctf::btf {
namespace {

bool is_nested_array(Type type) {
  if (type.kind() != Kind::array)
    return false;
  const Result<Type> element = type.follow(type.record().array().element);
  return element && element->kind() == Kind::array;
}

bool has_nested_arrays(const Dict& dict) {
  for (const Type type : dict.own_types())
    if (is_nested_array(type))
      return true;
  return false;
}

/// Outside the structs and unions that the base has, an array keeps its bounds.
void unmatch_nested_arrays(const Dict& dict, Matches& matches) {
  const Lists<TypeIndex> citers(dict.types().size(), [&](auto put) {
    for (const Type type : dict.own_types())
      if (const Record record = type.record(); !has_members(record.kind()))
        record.for_each_id_field([&](size_t field) {
          if (dict.owns(record.id_in(field)))
            put(dict.own(record.id_in(field)).index.value, type.index);
        });
  });
  std::vector<TypeIndex> waiting;
  for (const Type type : dict.own_types())
    if (is_nested_array(type))
      waiting.push_back(type.index);
  while (!waiting.empty()) {
    const TypeIndex index = waiting.back();
    waiting.pop_back();
    if (std::exchange(matches[index], {}))
      waiting.insert(waiting.end(), citers[index.value].begin(), citers[index.value].end());
  }
}

} // namespace

std::vector<uint32_t> ids_in_base(const Dict& dict, Dict& base, bool is_from_file) {
  const DictRef outermost_first = renested(base);
  // pahole flattens arrays, and a kernel must find its own structs in a module's types.
  const bool is_flat = is_from_file && has_nested_arrays(dict) && !has_nested_arrays(base);
  Matches matches = match_against(*comparable_copy(dict, false, is_flat),
                                  *comparable_copy(*outermost_first, false));
  if (is_flat)
    unmatch_nested_arrays(dict, matches);
  const auto in_file = [&](TypeId id) {
    return id.value <= base.stored_form().ids.count ? id.value : 0;
  };
  const auto same_function = [&](Type own) -> TypeId {
    const Detail& head = own.annotation();
    const std::optional<TypeIndex> found =
        base.indexes().details().find_annotation(Role::function, dict.strings()[head.name]);
    if (head.role != Role::function || !found || own.details().size() > 1 || !head.type)
      return {};
    const Detail& theirs = base.at(*found).annotation();
    return theirs.value == head.value && theirs.type == matches[dict.own(head.type).index]
               ? base.at(*found).id()
               : TypeId();
  };
  std::vector<uint32_t> ids;
  for (const Type type : dict.own_types())
    ids.push_back(in_file(type.is_annotation() ? same_function(type) : matches[type.index]));
  return ids;
}

} // namespace ctf::btf
