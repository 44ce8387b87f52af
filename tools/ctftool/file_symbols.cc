#include "file_symbols.h"

#include "elf_file.h"
#include "input_file.h"

#include <cstring>
#include <unordered_set>

namespace tools {
namespace {

/// `exports` says whether this table's visible globals are exported.
void add_table(Elf* elf, Elf_Scn* section, bool exports, std::vector<FileSymbol>& all) {
  GElf_Shdr header;
  Elf_Data* data =
      section && gelf_getshdr(section, &header) ? elf_getdata(section, nullptr) : nullptr;
  GElf_Sym symbol;
  for (int index = 1; data && gelf_getsym(data, index, &symbol); ++index) {
    const char* text = elf_strptr(elf, header.sh_link, symbol.st_name);
    if (!text || !*text)
      continue;
    const int type = GELF_ST_TYPE(symbol.st_info);
    const int visibility = GELF_ST_VISIBILITY(symbol.st_other);
    const bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
    // The others are marks, such as _end and the names of versions.
    const bool is_thing = symbol.st_shndx != SHN_ABS && (is_function || type == STT_OBJECT ||
                                                         type == STT_TLS || type == STT_COMMON);
    int scope = CTF_EXT_SCOPE_GLOBAL;
    if (symbol.st_shndx == SHN_UNDEF || (!is_thing && header.sh_type == SHT_DYNSYM))
      scope = CTF_EXT_SCOPE_IMPORTED;
    else if (GELF_ST_BIND(symbol.st_info) == STB_LOCAL || !is_thing)
      scope = CTF_EXT_SCOPE_LOCAL;
    else if (exports && (visibility == STV_DEFAULT || visibility == STV_PROTECTED))
      scope = CTF_EXT_SCOPE_EXPORTED;
    // No real name is this long, and a damaged table could have many.
    constexpr size_t longest = 4096;
    const std::string_view name(text, strnlen(text, longest));
    all.push_back({std::string(name.substr(0, name.find('@'))), scope, is_function});
  }
}

/// Linux marks each symbol that it exports to modules with another.
void apply_kernel_exports(std::vector<FileSymbol>& all) {
  constexpr std::string_view mark = "__ksymtab_";
  std::unordered_set<std::string_view> exported;
  for (const FileSymbol& symbol : all)
    if (symbol.name.starts_with(mark))
      exported.insert(std::string_view(symbol.name).substr(mark.size()));
  for (FileSymbol& symbol : all)
    if (!exported.empty() && symbol.scope == CTF_EXT_SCOPE_EXPORTED &&
        !exported.contains(symbol.name))
      symbol.scope = CTF_EXT_SCOPE_GLOBAL;
}

} // namespace

std::optional<FileSymbols> symbols_of_file(const char* path) {
  const InputFile file(path);
  const ElfHandle elf = begin_elf(file.contents());
  GElf_Ehdr header;
  if (!elf || !gelf_getehdr(elf.get(), &header))
    return std::nullopt;
  Elf_Scn* full = first_section(elf.get(), SHT_SYMTAB);
  Elf_Scn* dynamic = first_section(elf.get(), SHT_DYNSYM);
  FileSymbols symbols{{}, header.e_type != ET_REL, !full};
  add_table(elf.get(), full, !dynamic, symbols.all);
  add_table(elf.get(), dynamic, true, symbols.all);
  apply_kernel_exports(symbols.all);
  return symbols;
}

} // namespace tools
