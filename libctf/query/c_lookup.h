#pragma once

#include "model/dict.h"

namespace ctf {

/// The type that a C type name such as "char const *(*[4])(unsigned long)" spells, or 0.
TypeId lookup_c_type(const Dict& dict, const char* text);

} // namespace ctf
