// A copy of an ELF file with new CTF.
#pragma once

#include "elf_file.h"
#include "formats.h"

#include <span>
#include <vector>

namespace ctftool {

using Bytes = std::span<const unsigned char>;

struct CtfSection {
  const Format& format;
  Bytes bytes;
  /// The symbol table for sh_link, or null.
  Elf_Scn* symbols = nullptr;
};

/// The section takes the place of the file's CTF in any format, or is added. `output` names the
/// copy in messages.
std::vector<unsigned char> copy_with_section(const ElfFile& file, const CtfSection& section,
                                             const char* output);

} // namespace ctftool
