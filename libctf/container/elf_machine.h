#pragma once

#include "container/elf.h"
#include "model/machine.h"

namespace ctf {

Machine machine_of(const ElfFile& elf);

} // namespace ctf
