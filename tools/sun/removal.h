// Taking sections out of an ELF file.
#pragma once

#include "elf_copy.h"

namespace tools {

/// Removes the sections that `goes` marks by their indexes, with their relocations and the groups
/// that they leave empty. Every symbol keeps its index, kind and name, unless it lay in one of
/// them. Returns the new index of each section, or 0.
std::vector<GElf_Word> remove_sections(ElfCopy& copy, std::vector<bool> goes);

} // namespace tools
