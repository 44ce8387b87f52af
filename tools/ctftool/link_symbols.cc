#include "link_symbols.h"

#include "report.h"

#include <cstring>

namespace tools {
namespace {

/// Hands ctf_link_add_strtab each string of a terminated table but the first, which is empty.
struct StringFeed {
  std::string_view table;
  size_t position = 1;

  static const char* next(uint32_t* offset, void* self) {
    auto& [table, position] = *static_cast<StringFeed*>(self);
    if (position >= table.size())
      return nullptr;
    const char* text = &table[position];
    *offset = position;
    position += strlen(text) + 1;
    return text;
  }
};

} // namespace

void add_dynamic_symbols(ctf_dict_t* link, const char* place, const ElfFile& file,
                         Elf_Scn* dynamic) {
  const auto require = [&](int result) {
    if (result < 0)
      fail_in_library(place, link, ctf_errno(link));
  };
  const auto [symbols, strings] = file.symbols_in(dynamic);
  const std::string_view names(static_cast<const char*>(strings.cts_data), strings.cts_size);
  StringFeed feed{names};
  require(ctf_link_add_strtab(link, StringFeed::next, &feed));

  Elf_Data* data = elf_getdata(dynamic, nullptr);
  for (size_t index = 0; index < symbols.cts_size / symbols.cts_entsize; ++index) {
    GElf_Sym symbol;
    if (!gelf_getsym(data, static_cast<int>(index), &symbol))
      file.fail_as_damaged();
    if (symbol.st_name >= names.size())
      fail(file.path(), "damaged ELF file: dynamic symbol %zu has no name", index);
    ctf_link_sym_t reported{};
    reported.st_name = &names[symbol.st_name];
    reported.st_symidx = index;
    reported.st_shndx = symbol.st_shndx;
    reported.st_type = GELF_ST_TYPE(symbol.st_info);
    reported.st_value = symbol.st_value;
    require(ctf_link_add_linker_symbol(link, &reported));
  }
  require(ctf_link_shuffle_syms(link));
}

} // namespace tools
