#pragma once

#include "container/ar.h"
#include "container/archive.h"

namespace ctf {

/// The CTF of all the ELF members of an `ar` library, linked in memory; null if none has any.
std::unique_ptr<Archive> open_static_library(const Source& source, const char* path, int from);

} // namespace ctf
