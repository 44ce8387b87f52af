#pragma once

#include "container/archive.h"
#include "container/source.h"

namespace ctf {

/// The CTF of all the ELF members of an `ar` library, linked in memory; null if none has any.
std::unique_ptr<Archive> open_static_library(const Source& source, const char* path, int from);

} // namespace ctf
