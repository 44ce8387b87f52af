#include "elf_file.h"

#include "report.h"

#include <algorithm>

namespace ctftool {

ElfFile::ElfFile(const char* path) : path_(path), file_(path) {
  elf_version(EV_CURRENT);
  elf_.reset(elf_begin(file_.contents(), ELF_C_READ_MMAP, nullptr));
  if (!elf_ || elf_kind(elf()) != ELF_K_ELF)
    fail(path, "--into needs an ELF file, and this is not one");
  size_t count = 0;
  if (!gelf_getehdr(elf(), &header_) || elf_getshdrnum(elf(), &count) < 0)
    fail_as_damaged();
  if (count == 0)
    fail(path, "the section headers are missing or cut short");
}

void ElfFile::fail_as_damaged() const { fail(path_, "damaged ELF file: %s", elf_errmsg(-1)); }

Elf_Scn* first_section(Elf* elf, GElf_Word type) {
  GElf_Shdr header;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section));)
    if (gelf_getshdr(section, &header) && header.sh_type == type)
      return section;
  return nullptr;
}

bool ElfFile::holds(std::string_view name, Bytes bytes) const {
  size_t names = 0;
  if (elf_getshdrstrndx(elf(), &names) < 0)
    fail_as_damaged();
  GElf_Shdr header;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf(), section));) {
    const char* found =
        gelf_getshdr(section, &header) ? elf_strptr(elf(), names, header.sh_name) : nullptr;
    if (!found || found != name)
      continue;
    const Elf_Data* data = elf_rawdata(section, nullptr);
    return data && data->d_buf &&
           std::ranges::equal(Bytes(static_cast<const unsigned char*>(data->d_buf), data->d_size),
                              bytes);
  }
  return false;
}

SymbolTable ElfFile::symbols_in(Elf_Scn* section) const {
  GElf_Shdr header;
  if (!gelf_getshdr(section, &header))
    fail_as_damaged();
  GElf_Shdr names_header;
  if (!gelf_getshdr(elf_getscn(elf(), header.sh_link), &names_header))
    fail_as_damaged();
  if ((header.sh_flags | names_header.sh_flags) & SHF_COMPRESSED)
    fail(path_, "--into needs a symbol table that is not compressed");
  const Elf_Data* entries = elf_rawdata(section, nullptr);
  const Elf_Data* names = elf_rawdata(elf_getscn(elf(), header.sh_link), nullptr);
  if (!entries || !names)
    fail_as_damaged();
  const auto* text = static_cast<const char*>(names->d_buf);
  if (!text || names->d_size == 0 || text[names->d_size - 1] != '\0')
    fail(path_, "damaged ELF file: the names of its symbols are not terminated");
  const bool is_dynamic = header.sh_type == SHT_DYNSYM;
  return {{is_dynamic ? ".dynsym" : ".symtab", entries->d_buf, entries->d_size, size_of(ELF_T_SYM)},
          {is_dynamic ? ".dynstr" : ".strtab", text, names->d_size, 0}};
}

} // namespace ctftool
