// An ELF file's symbols, and where each one is.
#pragma once

#include "elf/image.h"
#include "model/symbol_table.h"

namespace ctf::dwarf {

/// Where a function or variable is. In an object, that takes a section as well as an offset.
struct Place {
  /// In a linked file there are these two spaces.
  static constexpr uint32_t memory = 0;
  static constexpr uint32_t thread_storage = UINT32_MAX;
  /// In an object, a symbol that lies in no section is known by its index.
  static constexpr uint32_t no_section = UINT32_MAX - 1;

  uint32_t space = memory;
  uint64_t offset = 0;

  bool operator==(const Place&) const = default;
};

class Symbols {
public:
  Symbols() = default;
  /// `index` is that of the table's section, or 0 for none.
  Symbols(Image& image, uint32_t index);

  const SymbolTable& table() const { return table_; }
  const ctf_sect_t& entries() const { return entries_; }
  const ctf_sect_t& names() const { return names_; }
  const Image& image() const { return *image_; }
  /// It is .symtab, and not only what the dynamic linker needs.
  bool is_full() const { return is_full_; }
  /// In a linked file, the values of thread-local symbols count from here.
  uint64_t thread_storage_address() const { return thread_storage_address_; }

  /// The index of the symbol's section; 0 if it has none.
  uint32_t section_of(size_t number, const ElfSymbol& symbol) const;
  bool is_hidden(size_t number) const;
  Place place_of(size_t number, const ElfSymbol& symbol) const;

private:
  const Image* image_ = nullptr;
  SymbolTable table_;
  ctf_sect_t entries_{};
  ctf_sect_t names_{};
  /// For the indexes that do not fit a symbol.
  Bytes large_indexes_;
  uint64_t thread_storage_address_ = UINT64_MAX;
  bool is_full_ = false;
};

} // namespace ctf::dwarf
