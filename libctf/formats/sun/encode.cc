#include "formats/ctf/encode.h"

#include "formats/sun/sun.h"

namespace ctf::sun {
namespace {

void put_signature(Type function, const RecordFormat& format, SectionEncoder& out) {
  const Record record = function.record();
  out.put_field(format.info_word(Kind::function, function.has(Flag::marked_root), record.vlen()));
  record.for_each_id_field([&](size_t field) { out.put_field(record.word(field)); });
}

/// Takes back what reading made of the field.
uint64_t stored_size(Type type, const RecordFormat& format) {
  if (type.has(Flag::implied_tag))
    return 0;
  if (type.owner->traits().stored_sizes_in_bits && is_number(type.kind()))
    return std::min(type.record().encoding().cte_bits, format.long_size_mark() - 1);
  return type.record().size();
}

Encoded encode(const Draft& draft, endian order, const Dialect& dialect) {
  SectionEncoder out(draft, dialect, order);
  out.begin(object_section);
  out.put_types_of(draft.bindings.objects.entries);
  out.begin(function_section);
  for (const Binding& symbol : draft.bindings.functions.entries)
    if (symbol.type)
      put_signature(draft.signatures->own(symbol.type), dialect.records, out);
    else
      out.put_field(0);
  out.begin(type_section);
  for (const Type type : draft.types->own_types())
    out.put_type(type, stored_size(type, dialect.records));
  return out.finish(0);
}

template <const Dialect& dialect>
constexpr FormatWriter writer_of{
    .lower = [](const Dict& dict, WriteRequest& request) { return lower(dict, request, dialect); },
    .encode = [](const Draft& draft, endian order) { return encode(draft, order, dialect); },
    .compress = [](Bytes bytes,
                   Deflater* deflate) { return compress_body(bytes, dialect, deflate); },
    .takes_refinements = true};

} // namespace

constinit const FormatWriter v2_writer = writer_of<v2>;
constinit const FormatWriter v3_writer = writer_of<v3>;

} // namespace ctf::sun
