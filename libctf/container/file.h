// Opening files by descriptor or by name. Both return null for an object file without CTF.
#pragma once

#include "container/archive.h"

namespace ctf {

/// `path` is for messages and `target` is a BFD target name; either may be null.
std::unique_ptr<Archive> open_descriptor(int fd, const char* path, const char* target);
std::unique_ptr<Archive> open_path(const char* path, const char* target);

} // namespace ctf
