// Getting bytes into files.
#pragma once

#include "support/bytes.h"

namespace ctf {

/// Retries short and interrupted writes. Returns 0 or an errno value.
[[nodiscard]] int write_fully(int fd, Bytes bytes);

/// Gives the file these contents or, on failure, leaves it as it was. `caller` starts messages.
void replace_file(const char* path, Bytes bytes, const char* caller);

} // namespace ctf
