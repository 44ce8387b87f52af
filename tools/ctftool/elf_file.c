#include "elf_file.h"

#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool elf_file_fail(const struct elf_file* file) {
  return FAIL(file->path, "damaged ELF file: %s", elf_errmsg(-1));
}

bool elf_file_open(struct elf_file* file, const char* path) {
  *file = (struct elf_file){.path = path, .descriptor = open(path, O_RDONLY | O_NONBLOCK)};
  if (file->descriptor < 0 || fstat(file->descriptor, &file->status) < 0)
    return FAIL(path, "%s", strerror(errno));
  elf_version(EV_CURRENT);
  if (S_ISREG(file->status.st_mode))
    file->elf = elf_begin(file->descriptor, ELF_C_READ_MMAP, NULL);
  if (!file->elf || elf_kind(file->elf) != ELF_K_ELF)
    return FAIL(path, "--into needs an ELF file, and this is not one");
  size_t count;
  if (!gelf_getehdr(file->elf, &file->header) || elf_getshdrnum(file->elf, &count) < 0)
    return elf_file_fail(file);
  return count > 0 || FAIL(path, "the section headers are missing or cut short");
}

void elf_file_close(struct elf_file* file) {
  elf_end(file->elf);
  if (file->path && file->descriptor >= 0)
    close(file->descriptor);
}

int elf_file_model(const struct elf_file* file) {
  return file->header.e_ident[EI_CLASS] == ELFCLASS64 ? CTF_MODEL_LP64 : CTF_MODEL_ILP32;
}

int elf_file_order(const struct elf_file* file) {
  return file->header.e_ident[EI_DATA] == ELFDATA2MSB ? CTF_EXT_ORDER_BIG : CTF_EXT_ORDER_LITTLE;
}

Elf_Scn* elf_file_section(const struct elf_file* file, GElf_Word type) {
  GElf_Shdr header;
  for (Elf_Scn* section = NULL; (section = elf_nextscn(file->elf, section));)
    if (gelf_getshdr(section, &header) && header.sh_type == type)
      return section;
  return NULL;
}

bool elf_file_symbols(const struct elf_file* file, Elf_Scn* table, ctf_sect_t* symbols,
                      ctf_sect_t* strings) {
  GElf_Shdr header;
  if (!gelf_getshdr(table, &header))
    return elf_file_fail(file);
  const Elf_Data* entries = elf_rawdata(table, NULL);
  const Elf_Data* names = elf_rawdata(elf_getscn(file->elf, header.sh_link), NULL);
  if (!entries || !names)
    return elf_file_fail(file);
  if (!names->d_buf || names->d_size == 0 || ((char*)names->d_buf)[names->d_size - 1] != '\0')
    return FAIL(file->path, "damaged ELF file: the names of its symbols are not terminated");
  const bool is_dynamic = header.sh_type == SHT_DYNSYM;
  *symbols = (ctf_sect_t){is_dynamic ? ".dynsym" : ".symtab", entries->d_buf, entries->d_size,
                          gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT)};
  *strings = (ctf_sect_t){is_dynamic ? ".dynstr" : ".strtab", names->d_buf, names->d_size, 0};
  return true;
}
