#include "elf_writer.h"

#include <algorithm>
#include <cstring>
#include <span>

namespace scaling {
namespace {

std::string_view contents_of(const ctf_sect_t& section) {
  return {static_cast<const char*>(section.cts_data), section.cts_size};
}

} // namespace

Elf64_Shdr& ElfWriter::add(const char* name, uint32_t type, std::string_view contents) {
  constexpr size_t alignment = 8;
  Elf64_Shdr& section = sections_.emplace_back();
  section.sh_name = names_.size();
  section.sh_type = type;
  section.sh_offset = file_.size();
  section.sh_size = contents.size();
  section.sh_addralign = 1;
  file_.append(contents);
  file_.resize((file_.size() + alignment - 1) / alignment * alignment);
  names_.append(name).push_back('\0');
  return section;
}

void ElfWriter::add_symbols(const Symbols& symbols) {
  add(".strtab", SHT_STRTAB, contents_of(symbols.strings()));
  const ctf_sect_t table = symbols.table();
  Elf64_Shdr& section = add(".symtab", SHT_SYMTAB, contents_of(table));
  section.sh_link = last_index() - 1;
  section.sh_entsize = sizeof(Elf64_Sym);
  const std::span entries(static_cast<const Elf64_Sym*>(table.cts_data),
                          table.cts_size / sizeof(Elf64_Sym));
  section.sh_info = std::count_if(entries.begin(), entries.end(), [](const Elf64_Sym& symbol) {
    return ELF64_ST_BIND(symbol.st_info) == STB_LOCAL;
  });
}

Bytes ElfWriter::finish(int type) {
  add(".shstrtab", SHT_STRTAB, names_ + ".shstrtab" + '\0');
  must(sections_.size() < SHN_LORESERVE);
  Elf64_Ehdr header{};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_ident[EI_CLASS] = ELFCLASS64;
  header.e_ident[EI_DATA] = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ELFDATA2MSB : ELFDATA2LSB;
  header.e_ident[EI_VERSION] = header.e_version = EV_CURRENT;
  header.e_type = type;
  header.e_machine = EM_X86_64;
  header.e_ehsize = sizeof header;
  header.e_shoff = file_.size();
  header.e_shentsize = sizeof(Elf64_Shdr);
  header.e_shnum = sections_.size();
  header.e_shstrndx = last_index();
  std::memcpy(file_.data(), &header, sizeof header);
  for (const Elf64_Shdr& section : sections_)
    append(file_, section);
  return std::move(file_);
}

} // namespace scaling
