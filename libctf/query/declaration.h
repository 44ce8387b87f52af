#pragma once

#include "model/dict.h"
#include "query/tags.h"

namespace ctf {

/// Appends a valid C declaration of `name`, which may be empty, with that type. With `tags` it has
/// those and the names of parameters, and `id` may be a function's or variable's annotation.
Status append_declaration(const Dict& dict, TypeId id, const char* name, Text& out,
                          const TagSpelling* tags = nullptr);

} // namespace ctf
