#pragma once

#include "container/archive.h"
#include "container/source.h"

namespace ctf {

bool has_static_library_magic(Bytes start);

/// The CTF of all the ELF members of an `ar` library, linked in memory; null if none has any.
/// Libraries among the members count too. A thin library's members are sought beside `path`.
std::unique_ptr<Archive> open_static_library(const Source& source, const char* path, int from);

} // namespace ctf
