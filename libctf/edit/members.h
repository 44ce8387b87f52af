// Adding members and enumerators. Through a child, these can change a type of its parent.
#pragma once

#include "edit/editor.h"

namespace ctf {

/// Without an offset, the member goes after the one added last.
Status add_member(const Dict& dict, ctf_id_t container, const char* name, ctf_id_t type,
                  std::optional<uint64_t> bit_offset);
/// Adds a hidden slice of `base`, and a member of that type.
Status add_bit_field(Editor& editor, ctf_id_t container, const char* name, ctf_id_t base,
                     std::optional<uint64_t> bit_offset, const ctf_encoding_t& encoding);

Status add_enumerator(const Dict& dict, ctf_id_t type, const char* name, int32_t value);

/// Whether the dict is strict about enumerators, and this one would repeat a name.
bool is_refused_enumerator(const Dict& dict, Type type, const char* name);

} // namespace ctf
