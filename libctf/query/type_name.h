#pragma once

#include "model/dict.h"

namespace ctf {

/// These queue the message.
Error declarator_too_long(const Dict& dict, TypeId id);
Error name_too_long(const Dict& dict);

/// Appends the type's name as GNU spells it. On failure `out` is as it was.
Status append_type_name(const Dict& dict, TypeId id, Text& out);

} // namespace ctf
