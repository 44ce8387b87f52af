// Opening the types in a file. `from` is a CTF_EXT_FROM_ value.
#pragma once

#include "handles.h"

namespace ctftool {

/// Null if the file has none.
Archive open_if_present(const char* path, int from);

/// Fails if the file has none.
Archive open_archive(const char* path, int from);

/// Null, after a warning, if the file has none.
Archive open_unless_empty(const char* path, int from);

} // namespace ctftool
