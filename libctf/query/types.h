// Following references from one type to another.
//
// Throughout query/, `dict` is the dict that the caller asked, on which messages are queued.
#pragma once

#include "query/loops.h"
#include "support/limits.h"

namespace ctf {

/// Strips typedefs and qualifiers from `id` as it is understood in `scope`.
[[gnu::always_inline]] inline Result<Type> resolve_in(const Dict& dict, const Dict& scope,
                                                      TypeId id) {
  constexpr unsigned long_chain = 32;
  const Dict* owner = &scope;
  TypeId next = id;
  for (unsigned links = 0;; ++links) {
    if (!next)
      return Error{ECTF_NONREPRESENTABLE};
    const Type type = CTF_TRY(owner->find(next));
    if (type.kind() == Kind::unknown)
      return Error{ECTF_NONREPRESENTABLE};
    if (!is_alias(type.kind()))
      return type;
    owner = type.owner;
    next = type.record().reference();
    if (links >= long_chain) [[unlikely]] {
      const std::optional<TypeId> end = owner->indexes().end_of_aliases(type.id());
      if (!end)
        return cycle_at(dict, id);
      next = *end;
    }
  }
}

inline Result<Type> resolve(const Dict& dict, TypeId id) { return resolve_in(dict, dict, id); }

/// Strips slices as well, in any order.
Result<Type> resolve_unsliced(const Dict& dict, const Dict& scope, TypeId id);

/// A slice passes for the kind of its direct base.
inline Result<Kind> apparent_kind(Type type) {
  if (type.kind() != Kind::slice)
    return type.kind();
  return CTF_TRY(type.follow(type.record().slice().base)).kind();
}

inline Result<TypeId> reference_of(Type type) {
  if (type.kind() == Kind::pointer || is_alias(type.kind()))
    return type.record().reference();
  if (type.kind() == Kind::slice)
    return type.record().slice().base;
  return Error{ECTF_NOTREF};
}

Result<ctf_encoding_t> encoding_of(const Dict& dict, Type type);

Result<Type> resolve_function(const Dict& dict, TypeId id);
ctf_funcinfo_t function_info(Type function);

} // namespace ctf
