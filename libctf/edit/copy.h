#pragma once

#include "edit/editor.h"

namespace ctf {

/// Copies a type of `source`, and all that it refers to, into the editor's dict.
Result<TypeId> copy_type(Editor& editor, const Dict& source, TypeId id);

} // namespace ctf
