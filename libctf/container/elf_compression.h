// Sections with the SHF_COMPRESSED flag. They are known by their header rather than by the flag,
// since objdump, readelf and libabigail hand over the bytes alone.
#pragma once

#include "support/bytes.h"

#include <optional>

namespace ctf {

bool is_compressed_elf_section(Bytes section);

/// Nothing if the section is not compressed.
std::optional<Buffer> expand_elf_section(Bytes section);

} // namespace ctf
