// The ELF symbol table that gives a dict's positional entries their names.
#pragma once

#include "model/strings.h"
#include "model/traits.h"
#include "support/name_budget.h"
#include "support/result.h"

#include <elf.h>

#include <algorithm>

namespace ctf {

struct ElfSymbol {
  const char* name;
  uint32_t type;
  uint32_t section;
  uint64_t value;
  bool is_local = false;

  /// Whether the symbol has a positional entry.
  bool is_counted(SymbolTraits::Counted rule = SymbolTraits::Counted::usual) const {
    if ((type != STT_OBJECT && type != STT_FUNC) || section == SHN_UNDEF)
      return false;
    if (rule == SymbolTraits::Counted::all_defined)
      return section != SHN_COMMON;
    if (!*name || (type == STT_OBJECT && section == SHN_ABS && value == 0))
      return false;
    return std::strcmp(name, "_START_") != 0 && std::strcmp(name, "_END_") != 0;
  }
};

class SymbolTable {
public:
  endian order = endian::native;

  SymbolTable() = default;
  /// `entry_size` is that of Elf32_Sym or Elf64_Sym.
  SymbolTable(Bytes entries, size_t entry_size, StringSection names)
      : entries_(entries), entry_size_(entry_size), names_(names) {}

  bool exists() const { return entry_size_ != 0; }
  size_t size() const { return exists() ? entries_.size() / entry_size_ : 0; }

  bool operator==(const SymbolTable& other) const {
    return order == other.order && std::ranges::equal(entries_, other.entries_) &&
           names_.view() == other.names_.view();
  }

  ElfSymbol operator[](size_t index) const {
    const std::byte* entry = entries_.data() + index * entry_size_;
    return entry_size_ == sizeof(Elf64_Sym) ? decode<Elf64_Sym>(entry) : decode<Elf32_Sym>(entry);
  }

  /// For whoever is about to read every name.
  void check_long_names() const {
    NameBudget budget(entries_.size() + names_.size());
    for (size_t index = 0; index < size(); ++index)
      if (!budget.spend(std::strlen((*this)[index].name)))
        fail(ECTF_CORRUPT, "names add up to more than the limit at symbol %zu", index);
  }

private:
  template <class Sym> ElfSymbol decode(const std::byte* entry) const {
    const auto symbol = load<Sym>(entry);
    const char* name = names_.find(in_order(symbol.st_name, order));
    return {name ? name : "", ELF32_ST_TYPE(uint32_t{symbol.st_info}),
            in_order(symbol.st_shndx, order), in_order(symbol.st_value, order),
            ELF32_ST_BIND(symbol.st_info) == STB_LOCAL};
  }

  Bytes entries_;
  size_t entry_size_ = 0;
  StringSection names_;
};

} // namespace ctf
