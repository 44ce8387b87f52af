#pragma once

#include "container/elf.h"
#include "model/origin.h"

namespace ctf {

/// What the ELF header and the .comment section say about the target and the compiler.
Provenance provenance_of(const ElfFile& elf);

} // namespace ctf
