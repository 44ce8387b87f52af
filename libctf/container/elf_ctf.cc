#include "container/elf_ctf.h"

#include "container/provenance.h"

namespace ctf {
namespace {

ctf_sect_t load_section(const ElfFile& elf, const ElfSection& section, Origin& origin,
                        size_t entry_size) {
  const Bytes bytes = origin.keep(elf.read(section));
  return {section.name, bytes.data(), bytes.size(), entry_size};
}

/// There is no falling back on the other table, whose order would give wrong types.
SymbolSections load_symbols(const ElfFile& elf, Bytes data, Origin& origin) {
  SymbolSections sections{.symbols = {}, .strings = {}, .order = elf.order()};
  const ElfSection* symbols =
      elf.of_type(leading_flags(data) & CTF_F_DYNSTR ? SHT_DYNSYM : SHT_SYMTAB);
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
  if (!given && !section)
    return nullptr;
  const auto origin = std::make_shared<Origin>();
  origin->provenance = provenance_of(elf);
  const ctf_sect_t data = given ? *given : load_section(elf, *section, *origin, 1);
  return std::make_unique<Archive>(data, load_symbols(elf, bytes_of(data), *origin), origin);
}

} // namespace ctf
