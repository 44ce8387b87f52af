// Adding members and enumerators. Through a child, these can change a type of its parent.
#pragma once

#include "model/dict.h"

namespace ctf {

/// Without an offset, the member goes after the one added last.
Status add_member(Dict& dict, TypeId container, const char* name, TypeId type,
                  std::optional<uint64_t> bit_offset);
/// Adds a hidden slice of `base`, and a member of that type. It runs under Editor::atomically.
Status add_bit_field(Dict& dict, TypeId container, const char* name, TypeId base,
                     std::optional<uint64_t> bit_offset, const ctf_encoding_t& encoding);

Status add_enumerator(Dict& dict, TypeId type, const char* name, int32_t value);

/// Whether the dict is strict about enumerators, and this one would repeat a name.
bool is_refused_enumerator(Dict& dict, Type type, const char* name);

} // namespace ctf
