// The rules are gcc's defaults for Linux. tests/data/machines holds its output for each machine but
// IA-64 and LoongArch, whose processor supplements align every scalar by its size, and BPF,
// for which clang does.
#include "container/elf_machine.h"

#include <elf.h>

#include <algorithm>

namespace ctf {
namespace {

// Some C libraries lack these.
constexpr uint16_t arc_compact = 93;
constexpr uint16_t arc_hs = 195;
constexpr uint16_t bpf = 247;
constexpr uint16_t loongarch = 258;

constexpr Machine aligning_up_to(uint8_t most) {
  return {.align_of_8_bytes = std::min<uint8_t>(most, 8),
          .align_of_16_bytes = most,
          .align_of_vectors = most,
          .bit_int_unit = 0};
}

Machine alignments_of(int number, bool is_64_bit) {
  switch (number) {
  case EM_NONE:
  case EM_X86_64:
    return {};
  case EM_386:
    return {.align_of_8_bytes = 4, .bit_int_unit = 4};
  case EM_AARCH64:
    return {.bit_int_unit = 16, .align_of_unnamed_bit_fields = 8};
  case EM_ARM:
    return {.align_of_16_bytes = 8, .align_of_vectors = 8, .align_of_unnamed_bit_fields = 8};
  case EM_68K: {
    Machine machine = aligning_up_to(2);
    machine.align_of_unnamed_bit_fields = 2;
    machine.aligns_bit_fields_by_type = false;
    return machine;
  }
  case EM_MIPS:
    // Of the two 32-bit ABIs, only n32 has scalars of 16 bytes.
    return is_64_bit ? aligning_up_to(16) : Machine{.align_of_vectors = 8, .bit_int_unit = 0};
  case EM_PARISC:
    return aligning_up_to(is_64_bit ? 16 : 8);
  case arc_compact:
  case arc_hs:
  case EM_SH:
    return aligning_up_to(4);
  case EM_S390:
  case EM_SPARC:
  case EM_SPARC32PLUS:
    return aligning_up_to(8);
  case EM_ALPHA:
  case bpf:
  case EM_IA_64:
  case loongarch:
  case EM_PPC:
  case EM_PPC64:
  case EM_RISCV:
  case EM_SPARCV9:
    return aligning_up_to(16);
  default:
    return unknown_machine;
  }
}

LongDouble long_double_of(int number) {
  switch (number) {
  case EM_NONE:
  case EM_X86_64:
  case EM_386:
  case EM_IA_64:
    return LongDouble::x87;
  case EM_PPC:
  case EM_PPC64:
    return LongDouble::two_doubles;
  case EM_68K:
    return LongDouble::unknown;
  default:
    return LongDouble::binary128;
  }
}

} // namespace

Machine machine_of(int number, bool is_64_bit) {
  Machine machine = alignments_of(number, is_64_bit);
  if (machine.is_known)
    machine.long_double = long_double_of(number);
  return machine;
}

} // namespace ctf
