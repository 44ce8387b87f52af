// The ELF symbol table that gives a dict's positional entries their names.
#pragma once

#include "model/strings.h"
#include "model/traits.h"
#include "support/name_budget.h"
#include "support/result.h"

#include <elf.h>
#include <zlib.h>

#include <algorithm>
#include <tuple>

namespace ctf {

struct ElfSymbol {
  const char* name;
  uint32_t type;
  uint32_t section;
  uint64_t value;
  uint64_t size = 0;
  uint32_t binding = STB_GLOBAL;

  /// Symbols of one place are names for one thing.
  using Place = std::tuple<uint32_t, uint32_t, uint64_t, uint64_t>;
  Place place() const { return {type, section, value, size}; }
  bool is_local() const { return binding == STB_LOCAL; }
  /// Things of no size share their addresses with others.
  bool may_be_alias() const {
    return binding == STB_WEAK && size != 0 && section != SHN_UNDEF && section < SHN_LORESERVE;
  }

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

  /// Whether the two read the very same bytes.
  bool is_same_as(const SymbolTable& other) const {
    return order == other.order && entries_.data() == other.entries_.data() &&
           entries_.size() == other.entries_.size() && entry_size_ == other.entry_size_ &&
           names_.view().data() == other.names_.view().data();
  }
  const void* address() const { return entries_.data(); }

  ElfSymbol operator[](size_t index) const {
    const std::byte* entry = entries_.data() + index * entry_size_;
    return entry_size_ == sizeof(Elf64_Sym) ? decode<Elf64_Sym>(entry) : decode<Elf32_Sym>(entry);
  }

  /// Of the kinds and names of the symbols that have positional entries, in their order.
  uint32_t checksum() const {
    check_long_names();
    uLong sum = 0;
    for (size_t index = 0; index < size(); ++index)
      if (const ElfSymbol symbol = (*this)[index]; symbol.is_counted()) {
        const Bytef kind = symbol.type;
        sum = crc32_z(crc32(sum, &kind, 1), reinterpret_cast<const Bytef*>(symbol.name),
                      std::strlen(symbol.name));
      }
    return sum;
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
    return {name ? name : "",
            ELF32_ST_TYPE(uint32_t{symbol.st_info}),
            in_order(symbol.st_shndx, order),
            in_order(symbol.st_value, order),
            in_order(symbol.st_size, order),
            static_cast<uint32_t>(ELF32_ST_BIND(symbol.st_info))};
  }

  Bytes entries_;
  size_t entry_size_ = 0;
  StringSection names_;
};

} // namespace ctf
