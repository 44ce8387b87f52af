#pragma once

#include "model/dict.h"

namespace ctf {

/// Appends the type's name as GNU spells it. On failure `out` is as it was.
Status append_type_name(const Dict& dict, ctf_id_t id, Text& out);

} // namespace ctf
