// Types, variables and functions as C. All functions report failure, and end the line even then.
#pragma once

#include "annotations.h"
#include "input.h"

namespace ctftool {

/// Prints the definition of a type, with the layout of its members.
[[nodiscard]] bool render_type(const InputDict& dict, ctf_id_t type);

/// Prints the declaration of a variable or function.
[[nodiscard]] bool render_object(const InputDict& dict, const char* name, ctf_id_t type);

/// Prints a function or variable as its declaration, and any other annotation as a comment. It is
/// one of `all`.
[[nodiscard]] bool render_annotation(const InputDict& dict, const Annotations& all,
                                     const Annotation& annotation);

} // namespace ctftool
