#pragma once

#include "container/archive.h"
#include "container/elf.h"

namespace ctf {

struct Format;

/// The first of the wanted formats for which the file has a section, or null.
const Format* format_in(const ElfFile& elf, int from);

/// Opens the file's CTF with the symbol table that belongs to it. With `given`, which is
/// borrowed, the file supplies all but the CTF itself. If the file is a debug file,
/// `stripped` is its main file, where the dynamic symbols are. `from` is a CTF_EXT_FROM_ value.
/// Null if the file has no such section.
std::unique_ptr<Archive> open_elf(const ElfFile& elf, int from, const ctf_sect_t* given = nullptr,
                                  const ElfFile* stripped = nullptr);

} // namespace ctf
