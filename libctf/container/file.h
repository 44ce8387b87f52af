// Opening files by descriptor, by name or in memory. All return null for an object file without
// CTF.
#pragma once

#include "container/archive.h"

namespace ctf {

/// `path` is for messages and `target` is a BFD target name; either may be null. `from` is a
/// CTF_EXT_FROM_ value.
std::unique_ptr<Archive> open_descriptor(int fd, const char* path, const char* target, int from);
std::unique_ptr<Archive> open_path(const char* path, const char* target, int from);
/// For an ELF file in memory, of which it copies what it needs.
std::unique_ptr<Archive> open_image(Bytes image, const char* name, int from);

} // namespace ctf
