#include "convert/comparable.h"

#include "convert/rewrite.h"
#include "query/number_names.h"

namespace ctf {
namespace {

/// Beyond any real declarator, and little enough to walk for each citation.
constexpr unsigned most_steps = 16;

bool elements_have(const Dict& dict, TypeId array, Kind qualifier) {
  bool is_inside = false;
  for (unsigned step = 0; step < most_steps && dict.owns(array); ++step) {
    const Record record = dict.own(array).record();
    if (is_inside && record.kind() == qualifier)
      return true;
    if (record.kind() != Kind::array && !is_qualifier(record.kind()))
      break;
    is_inside |= record.kind() == Kind::array;
    array = record.kind() == Kind::array ? record.array().element : record.reference();
  }
  return false;
}

void put_number(Type type, Rewriter& out) {
  const ctf_encoding_t encoding = type.record().encoding();
  const char* spelling = short_spelling(type);
  const bool is_bit_field = is_integer_bit_field(type);
  RecordHead head = RecordHead::of(type.record());
  uint32_t format = encoding.cte_format;
  if (type.kind() == Kind::integer && (spelling || is_bit_field))
    format = spelling && !(format & CTF_INT_BOOL) ? format & CTF_INT_SIGNED : 0;
  if (type.kind() == Kind::integer && encoding.cte_bits == 0)
    format = 0;
  if (spelling || is_bit_field)
    head.name = out.add_own_name(spelling ? spelling : unmarked_name(type.name()));
  if (type.kind() == Kind::floating && format >= CTF_FP_CPLX && format <= CTF_FP_LDCPLX &&
      std::string_view(type.name()) == "complex")
    head.name = out.add_name(format == CTF_FP_CPLX    ? "complex float"
                             : format == CTF_FP_DCPLX ? "complex double"
                                                      : "complex long double");
  // Its size is its base's or just enough. This one leaves even the widest narrower than its size.
  if (is_bit_field)
    head.size = UINT16_MAX;
  const uint32_t data = CTF_INT_DATA(format, encoding.cte_offset, encoding.cte_bits);
  out.add(head, bytes_at(&data, sizeof data));
}

/// With all its elements in one row, unless they are too many.
Array flattened(const Dict& dict, Array array) {
  for (unsigned step = 0; step < most_steps && dict.owns(array.element); ++step) {
    const Record row = dict.own(array.element).record();
    uint32_t count = 0;
    if (row.kind() != Kind::array || __builtin_mul_overflow(array.count, row.array().count, &count))
      break;
    array = {row.array().element, array.index, count};
  }
  return array;
}

} // namespace

TypeId without_repeated_qualifiers(const Dict& dict, TypeId id) {
  for (unsigned step = 0; step < most_steps && dict.owns(id); ++step) {
    const Record record = dict.own(id).record();
    if (!is_qualifier(record.kind()) || !elements_have(dict, record.reference(), record.kind()))
      break;
    id = record.reference();
  }
  return id;
}

DictRef comparable_copy(const Dict& dict, bool has_empty_forwards, bool flattens_arrays) {
  Rewriter out(dict, [&](TypeId id) { return without_repeated_qualifiers(dict, id); });
  for (const Type type : dict.own_types()) {
    const Record record = type.record();
    const bool is_enum = type.kind() == Kind::enumeration;
    if (is_number(type.kind())) {
      put_number(type, out);
    } else if (has_empty_forwards && record.is_empty_enum() && *type.name()) {
      out.add({record.name(), Kind::forward, record.is_root(), 0, CTF_K_ENUM}, {});
    } else {
      std::byte* copy = out.copy(type);
      if (type.kind() == Kind::array) {
        const Array array = flattens_arrays ? flattened(dict, record.array()) : record.array();
        store(copy + record.head_size(),
              Array{without_repeated_qualifiers(dict, array.element), {}, array.count});
      }
      if (is_enum && record.word(Record::size_field) == 0)
        store<uint32_t>(copy + Record::size_field, 4);
    }
  }
  return out.finish(dict.ids(), dict.traits());
}

} // namespace ctf
