#include "container/elf_machine.h"

#include <elf.h>

namespace ctf {

Machine machine_of(const ElfFile& elf) {
  Machine machine;
  if (elf.machine() == EM_386 || elf.machine() == EM_SH)
    machine.align_of_8_bytes = 4;
  if (elf.machine() == EM_S390 || elf.machine() == EM_SPARC || elf.machine() == EM_SPARC32PLUS)
    machine.align_of_16_bytes = 8;
  return machine;
}

} // namespace ctf
