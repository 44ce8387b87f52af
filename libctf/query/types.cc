#include "query/types.h"

namespace ctf {

Result<Type> resolve_unsliced(const Dict& dict, const Dict& scope, TypeId id) {
  Type type = CTF_TRY(resolve_in(dict, scope, id));
  for (LoopWatch<Type> watch; type.kind() == Kind::slice;) {
    if (watch.steps() == limits::depth)
      return beyond_limit(dict, id, "slices", limits::depth);
    if (watch.returns_to(type))
      return cycle_at(dict, id);
    type = CTF_TRY(resolve_in(dict, *type.owner, type.record().slice().base));
  }
  return type;
}

Result<ctf_encoding_t> encoding_of(const Dict& dict, Type type) {
  if (is_number(type.kind()))
    return type.record().encoding();
  if (type.kind() == Kind::enumeration)
    return ctf_encoding_t{CTF_INT_SIGNED, 0, 0};
  if (type.kind() != Kind::slice)
    return Error{ECTF_NOTINTFP};

  const Slice slice = type.record().slice();
  CTF_TRY(type.follow(slice.base));
  const Type base = CTF_TRY(resolve_unsliced(dict, *type.owner, slice.base));
  return ctf_encoding_t{CTF_TRY(encoding_of(dict, base)).cte_format, slice.offset, slice.bits};
}

Result<Type> resolve_function(const Dict& dict, TypeId id) {
  const Type type = CTF_TRY(resolve(dict, id));
  if (type.kind() != Kind::function)
    return Error{ECTF_NOTFUNC};
  return type;
}

ctf_funcinfo_t function_info(Type function) {
  const Record record = function.record();
  const bool variadic = record.is_variadic();
  return {record.reference().value, record.vlen() - variadic, variadic ? CTF_FUNC_VARARG : 0U};
}

} // namespace ctf
