// Getting bytes into files.
#pragma once

#include "support/bytes.h"

namespace ctf {

/// Retries short and interrupted writes. Returns 0 or an errno value.
[[nodiscard]] int write_fully(int fd, Bytes bytes);

/// Gives the file these contents or, on failure, leaves it as it was. It takes the owner and mode
/// of the descriptor `like`, unless that is -1. A new file is renamed over it if that can pass for
/// it, and otherwise it is written in place. Returns 0 or an errno value.
[[nodiscard]] int replace_file(const char* path, Bytes bytes, int like);

/// As replace_file, for calls that GNU has write in place: they need the right to write to the file
/// and not to its directory, and do not wait for the disk. `caller` starts messages.
void rewrite_file(const char* path, Bytes bytes, const char* caller);

} // namespace ctf
