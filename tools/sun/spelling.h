// Types as illumos spells them, which is not always C.
#pragma once

#include "contents.h"

namespace tools {

/// Such as "int (*)()". Nothing if that needs a type which is not at hand, as in a missing parent.
std::optional<std::string> spelling_of(const Contents& contents, ctf_id_t type);

/// The same with a name, and with the types of parameters: "int (*visit)(node_t *)". What is not at
/// hand is "unknown_t".
std::string declaration_of(const Contents& contents, ctf_id_t type, std::string_view name);

/// The list between a function's parentheses.
std::string parameters_of(const Contents& contents, const Signature& signature);

inline constexpr const char* unknown_type = "unknown_t";

} // namespace tools
