#include "elf/symbols.h"

namespace ctf::dwarf {

Symbols::Symbols(Image& image, uint32_t index) : image_(&image) {
  const Bytes entries = image.bytes_of(index);
  if (entries.empty())
    return;
  const SectionHeader& header = image.sections()[index];
  const Bytes names = image.bytes_of(header.sh_link);
  if (names.empty())
    image.reject(header.name, "the symbols have no names");
  is_full_ = header.sh_type == SHT_SYMTAB;
  entries_ = {is_full_ ? ".symtab" : ".dynsym", entries.data(), entries.size(),
              image.is_64_bit() ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym)};
  names_ = {is_full_ ? ".strtab" : ".dynstr", names.data(), names.size(), 0};
  table_ = SymbolTable(entries, entries_.cts_entsize, StringSection(names));
  table_.order = image.order();
  for (const SectionHeader& section : image.sections())
    if (section.sh_flags & SHF_TLS)
      thread_storage_address_ = std::min<uint64_t>(thread_storage_address_, section.sh_addr);
  if (is_full_)
    large_indexes_ = image.bytes_of(image.of_type(SHT_SYMTAB_SHNDX));
}

uint32_t Symbols::section_of(size_t number, const ElfSymbol& symbol) const {
  uint32_t section = symbol.section < SHN_LORESERVE ? symbol.section : 0;
  if (symbol.section == SHN_XINDEX && number < large_indexes_.size() / 4)
    section = in_order(load<uint32_t>(&large_indexes_[4 * number]), image_->order());
  return section < image_->sections().size() ? section : 0;
}

bool Symbols::is_hidden(size_t number) const {
  const size_t field =
      image_->is_64_bit() ? offsetof(Elf64_Sym, st_other) : offsetof(Elf32_Sym, st_other);
  const uint8_t other =
      static_cast<const uint8_t*>(entries_.cts_data)[number * entries_.cts_entsize + field];
  return ELF32_ST_VISIBILITY(other) == STV_HIDDEN || ELF32_ST_VISIBILITY(other) == STV_INTERNAL;
}

Place Symbols::place_of(size_t number, const ElfSymbol& symbol) const {
  if (!image_->is_relocatable())
    return {symbol.type == STT_TLS ? Place::thread_storage : Place::memory, symbol.value};
  const uint32_t section = section_of(number, symbol);
  return section != 0 ? Place{section, symbol.value} : Place{Place::no_section, number};
}

} // namespace ctf::dwarf
