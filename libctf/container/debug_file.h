#pragma once

#include "container/archive.h"
#include "container/elf.h"

namespace ctf {

/// The CTF in the separate debug file of a stripped file at `path`; null if none is found.
std::unique_ptr<Archive> open_debug_file(const ElfFile& stripped, const char* path, int from);

} // namespace ctf
