#pragma once

#include "container/elf.h"

#include <string>

namespace ctf {

/// In hexadecimal, from any note section or segment. Empty if there is none.
std::string build_id_of(const ElfFile& elf);

} // namespace ctf
