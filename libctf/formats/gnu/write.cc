// Version 3 holds all that the records do, so its lowering has little to change.
#include "convert/bindings.h"
#include "convert/fitted_types.h"
#include "formats/ctf/encode.h"
#include "formats/gnu/gnu.h"

namespace ctf::gnu {
namespace {

/// Only root types are found by name here, so a type that its name found becomes root.
void put_record(Type type, Rewriter& out) {
  std::byte* copy = out.copy(type);
  if (!type.owner->traits().names_repeat)
    return;
  RecordHead head = RecordHead::of(type.record());
  head.is_root = type.acts_as_root();
  head.vlen = has_items(head.kind) ? head.vlen : 0;
  store(copy + Record::info_field, head.info_word());
}

constexpr Fitting fitting{"CTF version 4", v3.ids, {}, own_order, put_record};

Draft lower(const Dict& dict, WriteRequest& request) {
  const FittedTypes types(dict, request, fitting);
  WrittenBindings bindings = request.bindings ? std::move(*request.bindings) : named_bindings(dict);
  if (request.symbols) {
    bindings.objects = entries_in_order(dict, BindingKind::object, *request.symbols, false);
    bindings.functions = entries_in_order(dict, BindingKind::function, *request.symbols, false);
    bindings.follow_dynamic_table = request.symbols_are_dynamic;
  }
  types.renumber(bindings.objects.entries);
  types.renumber(bindings.variables);
  types.renumber(bindings.functions.entries);
  return types.draft(std::move(bindings));
}

Encoded encode(const Draft& draft, endian order) {
  const WrittenBindings& bindings = draft.bindings;
  SectionEncoder out(draft, v3, order);
  out.begin(object_section);
  out.put_types_of(bindings.objects.entries);
  out.begin(function_section);
  out.put_types_of(bindings.functions.entries);
  out.begin(object_index_section);
  if (!bindings.objects.is_positional)
    out.put_names_of(bindings.objects.entries);
  out.begin(function_index_section);
  if (!bindings.functions.is_positional)
    out.put_names_of(bindings.functions.entries);
  out.begin(variable_section);
  out.put_pairs(bindings.variables);
  out.begin(type_section);
  out.put_types();
  return out.finish(CTF_F_NEWFUNCINFO | (bindings.follow_dynamic_table ? CTF_F_DYNSTR : 0) |
                    (bindings.promise_order ? CTF_F_IDXSORTED : 0) |
                    (draft.states_array_order ? CTF_F_ARRNELEMS : 0));
}

Buffer compress(Bytes encoded, Deflater* deflate) { return compress_body(encoded, v3, deflate); }

} // namespace

constinit const FormatWriter writer{lower, encode, compress};

} // namespace ctf::gnu
