// Types, variables and functions as C. Both functions report failure.
#pragma once

#include "input.h"

/// Prints the definition of a type, with the layout of its members.
bool render_type(const struct member* member, ctf_id_t type);

/// Prints the declaration of a variable or function.
bool render_object(const struct member* member, const char* name, ctf_id_t type);
