#include "values/places.h"

#include "query/arrays.h"
#include "query/c_tokens.h"
#include "query/declaration.h"
#include "query/layout.h"

namespace ctf::values {
namespace {

/// The rows of an array that nests inside out have no types, so they go by the whole.
Row row_inside_out(const Dict& dict, Type whole, const Place& array) {
  std::vector<Array> levels;
  or_fail(list_declared_levels(dict, whole, levels));
  if (array.subscripts >= levels.size())
    fail(EINVAL);
  const TypeId element = levels[0].element;
  Place first{element, array.first_bit, 0, contents_of(dict, element)};
  first.bits = first.contents->size * 8;
  if (array.subscripts + 1 < levels.size()) {
    first = {array.type, array.first_bit, first.bits, array.contents, false, array.subscripts + 1};
    for (const Array& level : std::span(levels).subspan(first.subscripts))
      if (__builtin_mul_overflow(first.bits, level.count, &first.bits) || first.bits > most_bits)
        fail(EOVERFLOW);
  }
  return {levels[array.subscripts].count, first};
}

Place whole_object(const Dict& dict, TypeId id) {
  const Type type = or_fail(resolve(dict, id));
  const std::optional<Contents> contents = contents_of(dict, id);
  if (!contents) {
    or_fail(size_of(dict, type));
    fail(ECTF_INCOMPLETE);
  }
  return {id, 0, contents->size * 8, contents};
}

class PathReader {
public:
  PathReader(const Dict& dict, const char* path) : dict_(dict), path_(path), tokens_(path) {}

  Place follow(Place place) {
    for (bool is_first = true; !tokens_.peek().empty(); is_first = false)
      if (tokens_.take("["))
        place = take_subscript(place);
      else if ((tokens_.take(".") || is_first) && tokens_.at_word())
        place = take_member(place);
      else
        fail(ECTF_SYNTAX, "'%s' is no path such as a.b[2].c%s", path_,
             std::strstr(path_, "->") || *path_ == '*' ? ", and pointers are never followed" : "");
    return place;
  }

private:
  std::string name_of(const Place& place) const { return brief_declaration(dict_, place.type); }

  Place take_member(const Place& place) {
    const std::string name(tokens_.take());
    if (!place.has_members())
      fail(ECTF_NOTSOU, "%s is no struct or union, so it has no member '%s'",
           name_of(place).c_str(), name.c_str());
    if (const std::optional<MemberField> field = plain_field(dict_, place.contents->element, name))
      return within_reach(Place::of(*field, place.first_bit));
    fields_.clear();
    append_named_fields(dict_, place.contents->element, fields_);
    for (const MemberField& field : fields_)
      if (field.name == name && field.overlaps)
        fail(ECTF_CORRUPT, overlap_message, field.name);
      else if (field.name == name)
        return within_reach(Place::of(field, place.first_bit));
    fail(ECTF_NOMEMBNAM, "%s has no member '%s'", name_of(place).c_str(), name.c_str());
  }

  Place take_subscript(const Place& place) {
    const std::string digits(tokens_.take());
    char* end = nullptr;
    const uint64_t index = std::strtoull(digits.c_str(), &end, 0);
    if (digits.empty() || *end || !tokens_.take("]"))
      fail(ECTF_SYNTAX, "a subscript in '%s' is no number from 0 up, in brackets", path_);
    if (!place.is_array())
      fail(ECTF_NOTARRAY, "%s is no array", name_of(place).c_str());
    auto [count, element] = row_at(dict_, place);
    uint64_t skipped = 0;
    if ((count != 0 && index >= count) || __builtin_mul_overflow(index, element.bits, &skipped) ||
        skipped > most_bits)
      fail(ERANGE, "subscript %s is beyond the array, which has %u elements", digits.c_str(),
           count);
    element.first_bit += skipped;
    return within_reach(element);
  }

  static Place within_reach(const Place& place) {
    if (place.first_bit > most_bits)
      fail(EOVERFLOW);
    return place;
  }

  const Dict& dict_;
  const char* path_;
  Tokens tokens_;
  std::vector<MemberField> fields_;
};

} // namespace

Row row_at(const Dict& dict, const Place& array) {
  const Type type = or_fail(resolve(dict, array.type));
  if (inner_array_of(type))
    return row_inside_out(dict, type, array);
  if (array.subscripts != 0)
    fail(EINVAL);
  const Array level = type.record().array();
  Place first = whole_object(dict, level.element);
  first.first_bit = array.first_bit;
  return {level.count, first};
}

Place follow_path(const Dict& dict, TypeId type, const char* path) {
  return PathReader(dict, path).follow(whole_object(dict, type));
}

Place checked_place(const Dict& dict, const ctf_ext_place_t& given, size_t size) {
  Place place{id_from_caller(given.type), given.bit_offset, given.bits, {},
              given.is_bit_field != 0,    given.subscripts};
  if (given.bit_offset > most_bits || given.bits > most_bits || (place.end() + 7) / 8 > size)
    fail(ERANGE);
  if (const Result<Type> base = resolve_unsliced(dict, dict, place.type);
      base && place.is_bit_field)
    place.contents = contents_of(dict, declared_base(dict, *base).id());
  else
    place.contents = contents_of(dict, place.type);
  if (!place.contents)
    return place;

  uint64_t own_bits = place.contents->size * 8;
  if (place.subscripts != 0 && place.is_array()) {
    Place outer = place;
    --outer.subscripts;
    const Place row = row_at(dict, outer).first;
    own_bits = row.subscripts == place.subscripts ? row.bits : UINT64_MAX;
  }
  const bool is_integral =
      !place.is_array() && (place.contents->element.kind() == Kind::integer ||
                            place.contents->element.kind() == Kind::enumeration);
  if (place.is_bit_field ? !is_integral || place.bits > UINT16_MAX : place.bits != own_bits)
    fail(EINVAL);
  return place;
}

} // namespace ctf::values
