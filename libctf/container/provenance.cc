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

bool names_a_linker(std::string_view note) {
  return note.starts_with("Linker: ") || note.starts_with("mold ") || note.starts_with("GNU gold");
}

bool made_only_by_old_gcc(const ElfFile& elf) {
  constexpr unsigned first_to_nest_arrays_properly = 14;
  const ElfSection* section = elf.named(".comment");
  if (!section)
    return false;
  const Buffer bytes = elf.read(*section);
  const StringSection notes(bytes.bytes());
  bool any = false;
  for (size_t at = 0; at < notes.size();) {
    const std::string_view note = notes.find(at);
    at += note.size() + 1;
    if (note.empty() || names_a_linker(note))
      continue;
    const unsigned major = gcc_major(note);
    if (major == 0 || major >= first_to_nest_arrays_properly)
      return false;
    any = true;
  }
  return any;
}

} // namespace

Provenance provenance_of(const ElfFile& elf) {
  return {.elf_model = elf.is_64_bit() ? CTF_MODEL_LP64 : CTF_MODEL_ILP32,
          .inverted_arrays = made_only_by_old_gcc(elf),
          .machine = machine_of(elf)};
}

} // namespace ctf
