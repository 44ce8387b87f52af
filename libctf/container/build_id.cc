// Notes lie end to end. Each is three words (the sizes of its owner's name and of its data, and its
// type), then that name and the data, each padded.
#include "container/build_id.h"

#include "container/debug_paths.h"
#include "support/limits.h"
#include "support/reader.h"

#include <elf.h>

namespace ctf {
namespace {

Bytes build_id_among(Bytes notes, endian order, uint64_t padding) {
  for (uint64_t at = 0; fits(at, sizeof(Elf32_Nhdr), notes.size());) {
    const auto header = load<Elf32_Nhdr>(&notes[at]);
    const uint64_t name = at + sizeof header;
    const uint32_t name_size = in_order(header.n_namesz, order);
    const uint64_t data = round_up(name + name_size, padding);
    const uint32_t data_size = in_order(header.n_descsz, order);
    if (!fits(data, data_size, notes.size()))
      break;
    if (in_order(header.n_type, order) == NT_GNU_BUILD_ID && name_size == sizeof ELF_NOTE_GNU &&
        std::memcmp(&notes[name], ELF_NOTE_GNU, name_size) == 0)
      return notes.subspan(data, data_size);
    at = round_up(data + data_size, padding);
  }
  return {};
}

} // namespace

std::string build_id_of(const ElfFile& elf) {
  std::string digits;
  uint64_t allowance = limits::note_bytes;
  const auto search = [&](const auto& part) {
    if (!digits.empty() || part.size > allowance)
      return;
    allowance -= part.size;
    const std::optional<Buffer> notes = elf.source().read(part.offset, part.size);
    // A linker script can put notes that are padded to 4 bytes in a section aligned to 8.
    for (const uint64_t padding : {4, 8})
      if (notes && digits.empty() && (padding == 4 || part.alignment == 8))
        digits = in_hexadecimal(build_id_among(notes->bytes(), elf.order(), padding));
  };
  for (const ElfSection& section : elf.sections())
    if (section.type == SHT_NOTE)
      search(section);
  if (digits.empty())
    for (const ElfSegment& segment : elf.segments())
      if (segment.type == PT_NOTE)
        search(segment);
  return digits;
}

} // namespace ctf
