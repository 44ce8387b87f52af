#pragma once

#include "container/archive.h"
#include "container/elf.h"

namespace ctf {

/// Opens the file's CTF with the symbol table that belongs to it. With `given`, which is
/// borrowed, the file supplies all but the CTF itself. Null if there is no CTF.
std::unique_ptr<Archive> open_elf(const ElfFile& elf, const ctf_sect_t* given = nullptr);

} // namespace ctf
