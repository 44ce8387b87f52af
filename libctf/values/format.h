#pragma once

#include "values/scalars.h"

namespace ctf::values {

/// Appends the value as a C initialiser or as JSON. Damage throws a Failure.
void append_value(const Dict& dict, const Memory& memory, const Place& place,
                  const ctf_ext_value_options_t& options, Text& out);

} // namespace ctf::values
