#include "elf_file.h"

#include "report.h"

#include <algorithm>

namespace tools {

ElfHandle begin_elf(int descriptor) {
  elf_version(EV_CURRENT);
  return ElfHandle(elf_begin(descriptor, ELF_C_READ_MMAP, nullptr));
}

ElfFile::ElfFile(std::string path, ElfHandle handle)
    : path_(std::move(path)), elf_(std::move(handle)) {
  size_t count = 0;
  if (!gelf_getehdr(elf(), &header_) || elf_getshdrnum(elf(), &count) < 0)
    fail_as_damaged();
  if (count == 0)
    fail(path_, "the section headers are missing or cut short");
}

void ElfFile::fail_as_damaged() const { fail(path_, "damaged ELF file: %s", elf_errmsg(-1)); }

Elf_Scn* first_section(Elf* elf, GElf_Word type) {
  GElf_Shdr header;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section));)
    if (gelf_getshdr(section, &header) && header.sh_type == type)
      return section;
  return nullptr;
}

Bytes ElfFile::image() const {
  size_t size = 0;
  const char* start = elf_rawfile(elf(), &size);
  if (!start)
    fail_as_damaged();
  return {reinterpret_cast<const unsigned char*>(start), size};
}

void ElfFile::translate(decltype(gelf_xlatetom)* direction, void* to, const void* from, size_t size,
                        Elf_Type type) const {
  Elf_Data source{};
  source.d_buf = const_cast<void*>(from);
  source.d_type = type;
  source.d_size = size;
  source.d_version = EV_CURRENT;
  Elf_Data target = source;
  target.d_buf = to;
  if (!direction(elf(), &target, &source, header_.e_ident[EI_DATA]))
    fail_as_damaged();
}

void ElfFile::require_model_of(ctf_dict_t* dict, Place place) const {
  if (ctf_ext_model_is_known(dict) && ctf_getmodel(dict) != model())
    fail(place, "its pointers differ in size from those of %s", path());
}

Elf_Scn* ElfFile::section(std::string_view name) const {
  size_t names = 0;
  if (elf_getshdrstrndx(elf(), &names) < 0)
    fail_as_damaged();
  GElf_Shdr header;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf(), section));) {
    const char* found =
        gelf_getshdr(section, &header) ? elf_strptr(elf(), names, header.sh_name) : nullptr;
    if (found && found == name)
      return section;
  }
  return nullptr;
}

bool ElfFile::holds(std::string_view name, Bytes bytes) const {
  const Elf_Data* data = elf_rawdata(section(name), nullptr);
  return data && data->d_buf &&
         std::ranges::equal(Bytes(static_cast<const unsigned char*>(data->d_buf), data->d_size),
                            bytes);
}

SymbolTable ElfFile::symbols_in(Elf_Scn* section) const {
  GElf_Shdr header;
  if (!gelf_getshdr(section, &header))
    fail_as_damaged();
  GElf_Shdr names_header;
  if (!gelf_getshdr(elf_getscn(elf(), header.sh_link), &names_header))
    fail_as_damaged();
  if ((header.sh_flags | names_header.sh_flags) & SHF_COMPRESSED)
    fail(path_, "this needs a symbol table that is not compressed");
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

} // namespace tools
