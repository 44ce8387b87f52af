// Opening files by descriptor or by name. Both return null for an object file without CTF.
#pragma once

#include "container/archive.h"

namespace ctf {

/// `path` is for messages and `target` is a BFD target name; either may be null. `from` is a
/// CTF_EXT_FROM_ value.
std::unique_ptr<Archive> open_descriptor(int fd, const char* path, const char* target, int from);
std::unique_ptr<Archive> open_path(const char* path, const char* target, int from);

} // namespace ctf
