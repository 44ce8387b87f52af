#include "container/elf_ctf.h"

#include "container/provenance.h"
#include "format/sun.h"
#include "read/header.h"

namespace ctf {
namespace {

ctf_sect_t load_section(const ElfFile& elf, const ElfSection& section, Origin& origin,
                        size_t entry_size) {
  const Bytes bytes = origin.keep(elf.read(section));
  return {section.name, bytes.data(), bytes.size(), entry_size};
}

/// There is no falling back on the other table, whose order would give wrong types.
const ElfSection* symbol_table_for(const ElfFile& elf, Bytes data) {
  if (!is_sun_dict(data))
    return elf.of_type(leading_flags(data) & CTF_F_DYNSTR ? SHT_DYNSYM : SHT_SYMTAB);
  // Sun producers link the section to its table, but strip and objcopy clear the link.
  const ElfSection* section = elf.named(sun::section_name);
  const ElfSection* linked = section ? elf.linked_from(*section) : nullptr;
  return linked && (linked->type == SHT_SYMTAB || linked->type == SHT_DYNSYM)
             ? linked
             : elf.of_type(SHT_SYMTAB);
}

SymbolSections load_symbols(const ElfFile& elf, Bytes data, Origin& origin) {
  SymbolSections sections{.symbols = {}, .strings = {}, .order = elf.order()};
  const ElfSection* symbols = symbol_table_for(elf, data);
  if (const ElfSection* strings = symbols ? elf.linked_from(*symbols) : nullptr) {
    sections.symbols = load_section(elf, *symbols, origin,
                                    elf.is_64_bit() ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym));
    sections.strings = load_section(elf, *strings, origin, 0);
  }
  return sections;
}

} // namespace

std::unique_ptr<Archive> open_elf(const ElfFile& elf, const ctf_sect_t* given) {
  const ElfSection* section = elf.named(".ctf");
  if (!section)
    section = elf.named(sun::section_name);
  if (!given && !section)
    return nullptr;
  const auto origin = std::make_shared<Origin>();
  origin->provenance = provenance_of(elf);
  const ctf_sect_t data = given ? *given : load_section(elf, *section, *origin, 1);
  auto archive =
      std::make_unique<Archive>(data, load_symbols(elf, bytes_of(data), *origin), origin);
  // The symbols' byte order is certain here, so a mismatch can be reported at once.
  if (is_sun_dict(bytes_of(data)))
    std::ignore = archive->shared(0).objects.size() + archive->shared(0).functions.size();
  return archive;
}

} // namespace ctf
