// The ELF file that --into names, and its copy with new CTF or BTF.
#pragma once

#include "elf_file.h"
#include "formats.h"
#include "input_file.h"

#include <vector>

namespace tools {

struct CtfSection {
  const Format& format;
  Bytes bytes;
  /// The symbol table for sh_link, or null.
  Elf_Scn* symbols = nullptr;
};

class TargetFile : private InputFile, public ElfFile {
public:
  explicit TargetFile(const char* path);

  const InputFile& file() const { return *this; }

  /// The section takes the place of the file's CTF in any format, or of its BTF, or is added. Fails
  /// if that would leave another part of the file stale. `output` names the copy in messages.
  std::vector<unsigned char> copy_with(const CtfSection& section, const char* output) const;
};

} // namespace tools
