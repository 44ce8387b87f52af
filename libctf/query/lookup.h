// Finding types by name.
#pragma once

#include "model/dict.h"

namespace ctf {

/// The type that the name finds in this dict alone, or 0. An enumerator stands for its enum.
TypeId find_own_name(const Dict& dict, Namespace space, const HashedName& name);

/// As find_own_name, in the dict and then in its parent.
TypeId find_name(const Dict& dict, Namespace space, const HashedName& name);

/// GNU's answer where GNU finds one; else the type that the text spells in C.
Result<TypeId> lookup_by_name(const Dict& dict, const char* text);

/// A pointer to the type, or else to what it resolves to, in the dict that owns that type.
Result<TypeId> pointer_to(const Dict& dict, TypeId id);

struct EnumeratorMatch {
  TypeId type;
  int64_t value;
};

/// The one enumerator of that name among the root enums of the dict, or else of its parent.
Result<EnumeratorMatch> lookup_enumerator(const Dict& dict, const char* name);

/// The next enum, root or not, at or after `from` that has the enumerator. Moves `from` past it.
std::optional<EnumeratorMatch> next_enumerator(const Dict& dict, std::string_view name,
                                               TypeIndex& from);

} // namespace ctf
