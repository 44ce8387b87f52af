/* Converts DWARF, from bare sections or from whole files. */
#include "exercise.h"
#include "raw_elf.h"
#include "sandbox.h"
#include "targets.h"

#include <ctf-dwarf.h>
#include <elf.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  uint64_t done, total;
  bool has_ended;
} progress;

static int on_progress(uint64_t done, uint64_t total, void* arg) {
  progress* seen = arg;
  require(!seen->has_ended && seen->done <= done && done <= total && seen->total <= total,
          "progress only goes forward");
  *seen = (progress){done, total, done == total};
  return 0;
}

static void on_unit(const char* name, void* bytes) { *(size_t*)bytes += strlen(name); }

/* Opens the path if fd is -1. */
static unsigned convert(int fd, const char* path, unsigned choices) {
  progress seen = {0, 0, false};
  size_t name_bytes = 0;
  const ctf_dwarf_options_t options = {sizeof options, chosen_form(choices), on_progress, &seen,
                                       on_unit,        &name_bytes};
  int error = 0;
  ctf_archive_t* archive = fd >= 0 ? ctf_dwarf_fdopen(fd, path, &options, &error)
                                   : ctf_dwarf_open(path, &options, &error);
  require(archive == NULL || seen.has_ended, "progress reaches its total");
  require(archive != NULL || error != ECTF_BADID, "the scanner cites only types that it wrote");
  return exercise_result(archive, error, choices);
}

/* seeds.py knows the order of these, and the indexes of the loaded ones. */
static const char* const debug_sections[] = {
    ".debug_info",     ".debug_abbrev", ".debug_str",      ".debug_str_offsets", ".debug_addr",
    ".debug_line_str", ".debug_types",  ".debug_rnglists", ".debug_ranges"};
enum { DEBUG_COUNT = sizeof debug_sections / sizeof *debug_sections, LOADED_COUNT = 3 };

static byte_span bytes_of(span part) { return (byte_span){part.data, part.size}; }

static byte_span wrapped(const fuzz_input* input) {
  const raw_elf_class elf_class = {!(input->choices & NARROW_SYMBOLS),
                                   input->choices & BIG_ENDIAN_SYMBOLS};
  const byte_span room = {NULL, 1 << 16};
  raw_elf_section sections[LOADED_COUNT + DEBUG_COUNT + 2] = {
      {.name = ".text", .type = SHT_NOBITS, .bytes = room, .flags = SHF_ALLOC | SHF_EXECINSTR},
      {.name = ".data", .type = SHT_NOBITS, .bytes = room, .flags = SHF_ALLOC | SHF_WRITE},
      {.name = ".tbss", .type = SHT_NOBITS, .bytes = room, .flags = SHF_ALLOC | SHF_TLS}};
  raw_elf_section* next = sections + LOADED_COUNT;
  /* An inflated section has an allocation of its own, so a sanitizer sees any read past it. */
  const bool compresses = !(input->choices & MISALIGNED);
  for (int i = 0; i < DEBUG_COUNT; i++) {
    const byte_span bytes = bytes_of(input->parts[i]);
    if (bytes.size > 0)
      *next++ = (raw_elf_section){
          .name = debug_sections[i],
          .type = SHT_PROGBITS,
          .bytes = compresses ? raw_elf_compressed(elf_class, bytes, bytes.size) : bytes,
          .flags = compresses ? SHF_COMPRESSED : 0};
  }
  /* Whole entries, since a mutation that the ELF reader refuses would not reach the scanner. */
  const size_t entry_size = elf_class.is_64_bit ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
  byte_span symbols = bytes_of(input->parts[DEBUG_COUNT + 1]);
  symbols.size -= symbols.size % entry_size;
  if (symbols.size > 0) {
    *next++ = (raw_elf_section){
        .name = ".strtab", .type = SHT_STRTAB, .bytes = bytes_of(input->parts[DEBUG_COUNT])};
    *next++ = (raw_elf_section){
        .name = ".symtab", .type = SHT_SYMTAB, .bytes = symbols, .entry_size = entry_size};
  }
  static const uint16_t machines[2][2] = {{EM_386, EM_ARM}, {EM_X86_64, EM_S390}};
  return raw_elf_of(elf_class, ET_DYN, machines[elf_class.is_64_bit][elf_class.big_endian],
                    sections, next - sections);
}

unsigned fuzz_dies(const fuzz_input* input) {
  const byte_span file = wrapped(input);
  const int fd = memfd_create("dies", 0);
  require(fd >= 0 && pwrite(fd, file.data, file.size, 0) == (ssize_t)file.size,
          "the temporary file can be written");
  scratch_release();
  const unsigned reached = convert(fd, NULL, input->choices);
  require(close(fd) == 0, "the descriptor stays open");
  return reached;
}

unsigned fuzz_dwarf(const fuzz_input* input) {
  sandbox_offer("other", input->parts[1]);
  sandbox_offer(".build-id/ab/cdef01.debug", input->parts[2]);
  sandbox_offer("input.dwp", input->parts[3]);
  sandbox_offer("one.dwo", input->parts[4]);
  return convert(-1, sandbox_write("input", input->parts[0]), input->choices);
}
