#include "objects.h"

#include "paths.h"
#include "report.h"

#include <cerrno>
#include <climits>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>

namespace tools {
namespace {

std::string_view contents_of(Elf* elf) {
  size_t size = 0;
  const char* start = elf_rawfile(elf, &size);
  return {start, start ? size : 0};
}

} // namespace

OpenFile::OpenFile(const char* path) : path_(path), descriptor_(open(path, O_RDONLY | O_NONBLOCK)) {
  struct stat status {};
  if (!descriptor_ || fstat(descriptor(), &status) != 0)
    fail_with_errno(path, errno);
  if (!S_ISREG(status.st_mode))
    fail(path, "this is no regular file");
}

std::optional<ElfFile> OpenFile::as_object(ElfHandle elf) const {
  if (elf_kind(elf.get()) == ELF_K_ELF)
    return ElfFile(path_, std::move(elf));
  if (starts_with("BC\xc0\xde"))
    return std::nullopt;
  if (starts_with(thin_magic))
    fail(path_, "this is a thin library: name its members instead");
  fail(path_, is_elf() ? "the ELF header is damaged or cut short" : "this is no ELF file");
}

bool OpenFile::starts_with(std::string_view magic) const {
  std::string start(magic.size(), '\0');
  if (pread(descriptor(), start.data(), start.size(), 0) < 0)
    fail_with_errno(path_, errno);
  return start == magic;
}

void OpenFile::for_each_object(const Visit& visit) const {
  ElfHandle whole = begin_elf(descriptor());
  if (elf_kind(whole.get()) == ELF_K_AR)
    for_each_member(whole.get(), visit);
  else if (const std::optional<ElfFile> file = as_object(std::move(whole)))
    visit(*file);
}

void OpenFile::for_each_member(Elf* library, const Visit& visit) const {
  // libelf takes a damaged header for the end, and shortens a member that is cut short.
  const std::string_view contents = contents_of(library);
  for (size_t offset = SARMAG; offset < contents.size();) {
    ElfHandle member(elf_rand(library, offset) == offset
                         ? elf_begin(descriptor(), ELF_C_READ_MMAP, library)
                         : nullptr);
    const Elf_Arhdr* header = member ? elf_getarhdr(member.get()) : nullptr;
    if (!header || header->ar_size < 0)
      fail(path_, "the library is damaged or cut short at offset 0x%zx", offset);
    offset += sizeof(ar_hdr) + header->ar_size + header->ar_size % 2;
    const std::string label = formatted("%s(%s)", path_, header->ar_name);
    if (elf_kind(member.get()) == ELF_K_ELF)
      visit(ElfFile(label, std::move(member)));
    else if (contents_of(member.get()).starts_with(ELFMAG))
      fail(label, "the ELF header is damaged or cut short");
  }
}

Sources::Sources(const ElfFile& file) {
  Elf_Scn* section = file.section(SHT_SYMTAB);
  has_symbols = file.section(SHT_DYNSYM) != nullptr;
  if (!section)
    return;
  const ctf_sect_t names = file.symbols_in(section).strings;
  Elf_Data* data = elf_getdata(section, nullptr);
  GElf_Sym symbol;
  for (int index = 1; gelf_getsym(data, index, &symbol); ++index) {
    const int type = GELF_ST_TYPE(symbol.st_info);
    has_symbols |= type != STT_FILE && type != STT_SECTION;
    if (type != STT_FILE || symbol.st_name >= names.cts_size)
      continue;
    const char* path = static_cast<const char*>(names.cts_data) + symbol.st_name;
    const std::string_view name = last_part({path, strnlen(path, PATH_MAX)});
    if (name.ends_with(".c"))
      c_files.push_back(name);
    else if (!name.empty() && !name.ends_with(".h") && !name.ends_with(".s") &&
             !name.ends_with(".S"))
      has_foreign_files = true;
  }
}

} // namespace tools
