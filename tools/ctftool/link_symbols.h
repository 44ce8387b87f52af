// Telling a link about the symbols and strings of the file that will hold it, as ld does.
#pragma once

#include "elf_file.h"

namespace tools {

/// Call it after ctf_link. `dynamic` is the file's .dynsym, and `place` names the link in messages.
void add_dynamic_symbols(ctf_dict_t* link, const char* place, const ElfFile& file,
                         Elf_Scn* dynamic);

} // namespace tools
