// A copy of an ELF file with new CTF or BTF.
#pragma once

#include "elf_file.h"
#include "formats.h"

#include <vector>

namespace ctftool {

struct CtfSection {
  const Format& format;
  Bytes bytes;
  /// The symbol table for sh_link, or null.
  Elf_Scn* symbols = nullptr;
};

/// The section takes the place of the file's CTF in any format, or of its BTF, or is added. Fails
/// if that would leave another part of the file stale. `output` names the copy in messages.
std::vector<unsigned char> copy_with_section(const ElfFile& file, const CtfSection& section,
                                             const char* output);

} // namespace ctftool
