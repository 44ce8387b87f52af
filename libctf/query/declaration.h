#pragma once

#include "model/dict.h"

namespace ctf {

/// Appends a valid C declaration of `name`, which may be empty, with that type.
Status append_declaration(const Dict& dict, TypeId id, const char* name, Text& out);

} // namespace ctf
