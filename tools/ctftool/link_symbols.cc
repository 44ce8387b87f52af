#include "link_symbols.h"

#include "report.h"

#include <cstring>
#include <unordered_set>
#include <vector>

namespace ctftool {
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

/// Calls `visit(index, symbol, name)` for each symbol of the table.
template <class Visit> void for_each_symbol(const ElfFile& file, Elf_Scn* table, Visit visit) {
  const auto [symbols, strings] = file.symbols_in(table);
  Elf_Data* data = elf_getdata(table, nullptr);
  for (size_t index = 0; index < symbols.cts_size / symbols.cts_entsize; ++index) {
    GElf_Sym symbol;
    if (!gelf_getsym(data, static_cast<int>(index), &symbol))
      file.fail_as_damaged();
    if (symbol.st_name >= strings.cts_size)
      fail(file.path(), "damaged ELF file: symbol %zu of %s has no name", index, symbols.cts_name);
    visit(index, symbol, static_cast<const char*>(strings.cts_data) + symbol.st_name);
  }
}

std::unordered_set<std::string_view> names_of_statics(const ElfFile& file) {
  std::unordered_set<std::string_view> names;
  if (Elf_Scn* table = file.section(SHT_SYMTAB))
    for_each_symbol(file, table, [&](size_t, const GElf_Sym& symbol, const char* name) {
      if (GELF_ST_BIND(symbol.st_info) == STB_LOCAL && *name)
        names.insert(name);
    });
  return names;
}

} // namespace

void add_dynamic_symbols(ctf_dict_t* link, const char* place, const ElfFile& file, Elf_Scn* dynamic,
                         bool has_raw_inputs) {
  const auto require = [&](int result) {
    if (result < 0)
      fail_in_library(place, link, ctf_errno(link));
  };
  const ctf_sect_t strings = file.symbols_in(dynamic).strings;
  StringFeed feed{{static_cast<const char*>(strings.cts_data), strings.cts_size}};
  require(ctf_link_add_strtab(link, StringFeed::next, &feed));

  std::unordered_set<std::string_view> statics;
  if (has_raw_inputs)
    statics = names_of_statics(file);
  std::vector<const char*> untyped;
  for_each_symbol(file, dynamic, [&](size_t index, const GElf_Sym& symbol, const char* name) {
    ctf_link_sym_t reported{};
    reported.st_name = name;
    // It must keep its place in the table, so it goes by a name that no entry has.
    if (symbol.st_shndx != SHN_UNDEF && statics.contains(name)) {
      untyped.push_back(name);
      reported.st_name = "(ambiguous)";
    }
    reported.st_symidx = index;
    reported.st_shndx = symbol.st_shndx;
    reported.st_type = GELF_ST_TYPE(symbol.st_info);
    reported.st_value = symbol.st_value;
    require(ctf_link_add_linker_symbol(link, &reported));
  });
  if (!untyped.empty())
    report_warning(place,
                   "%zu symbols, such as %s, get no type: statics share their names, and a raw "
                   "input does not say whose an entry is",
                   untyped.size(), untyped[0]);
  require(ctf_link_shuffle_syms(link));
}

} // namespace ctftool
