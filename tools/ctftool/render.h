// Types, variables and functions as C. Both functions report failure, and end the line even then.
#pragma once

#include "input.h"

namespace ctftool {

/// Prints the definition of a type, with the layout of its members.
[[nodiscard]] bool render_type(const InputDict& dict, ctf_id_t type);

/// Prints the declaration of a variable or function.
[[nodiscard]] bool render_object(const InputDict& dict, const char* name, ctf_id_t type);

} // namespace ctftool
