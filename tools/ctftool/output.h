// Writing a result whole or not at all.
#pragma once

#include "elf_copy.h"

#include <optional>

namespace ctftool {

/// Writes the file at path, or standard output for "-": the section's bytes alone or, given `into`,
/// a copy of that file which holds them and has its owner and mode.
void write_output(const char* path, const CtfSection& section, const std::optional<ElfFile>& into);

} // namespace ctftool
