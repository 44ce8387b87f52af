// Version 3 holds all that the records do, so its lowering has little to change.
#include "convert/bindings.h"
#include "convert/fitted_types.h"
#include "formats/ctf/encode.h"
#include "formats/gnu/gnu.h"
#include "query/arrays.h"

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

/// Without one, a reader would go by the compilers of whatever file the dict ends up in.
bool needs_array_remark(const Dict& dict, const WriteRequest& request) {
  const ArrayTraits& arrays = dict.traits().arrays;
  return request.keeps_layout ? arrays.is_noted
                              : arrays.order != ArrayOrder::unknown && has_uneven_arrays(dict);
}

Draft lower(const Dict& dict, WriteRequest& request) {
  const Fitting fitting{"GNU CTF version 3", v3.ids, {}, own_order, put_record};
  const FittedTypes types(dict, request, fitting);
  WrittenBindings bindings =
      request.bindings ? std::move(*request.bindings) : named_bindings(dict, !request.keeps_layout);
  if (request.symbols && request.names_symbols) {
    keep_unambiguous(dict, *request.symbols, request.symbols_are_dynamic, bindings);
  } else if (request.symbols) {
    put_in_order(dict, *request.symbols, false, bindings);
    bindings.follow_dynamic_table = request.symbols_are_dynamic;
  }
  types.renumber(bindings.objects.entries);
  types.renumber(bindings.variables);
  types.renumber(bindings.functions.entries);
  Draft draft = types.draft(std::move(bindings));
  if (!draft.flags_array_order && needs_array_remark(dict, request))
    draft.remark = dict.has_inverted_arrays() ? inside_out_remark : outermost_first_remark;
  return draft;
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
                    (draft.flags_array_order ? CTF_F_ARRNELEMS : 0));
}

Buffer compress(Bytes encoded, Deflater* deflate) { return compress_body(encoded, v3, deflate); }

} // namespace

constinit const FormatWriter writer{lower, encode, compress};

} // namespace ctf::gnu
