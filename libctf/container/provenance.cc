#include "container/provenance.h"

#include "container/elf_machine.h"

#include <charconv>

namespace ctf {
namespace {

/// The major version in a note such as "GCC: (Debian 12.2.0-14) 12.2.0"; 0 if it is not GCC's.
unsigned gcc_major(std::string_view note) {
  if (!note.starts_with("GCC: ("))
    return 0;
  size_t at = note.find('(');
  for (int open = 0; at < note.size(); ++at) {
    open += (note[at] == '(') - (note[at] == ')');
    if (open == 0)
      break;
  }
  unsigned major = 0;
  if (at + 2 < note.size())
    std::from_chars(note.data() + at + 2, note.data() + note.size(), major);
  return major;
}

/// No other compiler writes the section, so other tools' notes say nothing.
Compilers compilers_of(const ElfFile& elf) {
  constexpr unsigned first_to_write_types = 12;
  constexpr unsigned first_to_nest_arrays_properly = 14;
  unsigned oldest = UINT_MAX;
  unsigned newest = 0;
  for (const ElfSection* section : elf.all_named(".comment")) {
    const Buffer bytes = elf.read(*section);
    const StringSection notes(bytes.bytes());
    for (size_t at = 0; at < notes.size();) {
      const std::string_view note = notes.find(at);
      at += note.size() + 1;
      const unsigned major = gcc_major(note);
      newest = std::max(newest, major);
      // Beside a later one, an earlier GCC made only such things as the startup files.
      if (major >= first_to_write_types)
        oldest = std::min(oldest, major);
    }
  }
  if (newest == 0)
    return Compilers::unknown;
  if (newest < first_to_nest_arrays_properly)
    return Compilers::inverting;
  return oldest < first_to_nest_arrays_properly ? Compilers::both : Compilers::proper;
}

} // namespace

Provenance provenance_of(const ElfFile& elf) {
  return {.elf_model = elf.is_64_bit() ? CTF_MODEL_LP64 : CTF_MODEL_ILP32,
          .compilers = compilers_of(elf),
          .machine = machine_of(elf.machine(), elf.is_64_bit()),
          .order = elf.order()};
}

} // namespace ctf
