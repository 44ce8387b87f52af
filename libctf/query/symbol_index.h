// A symbol table by name, file and address. A file symbol precedes the local symbols of its file.
#pragma once

#include "model/symbol_table.h"
#include "support/paths.h"

namespace ctf {

class SymbolIndex {
public:
  using Symbols = std::span<const uint32_t>;

  explicit SymbolIndex(const SymbolTable& table);

  const SymbolTable& table() const { return table_; }
  /// It names its files, so it has not been stripped of its local symbols.
  bool is_complete() const { return files_.size() > 0; }

  /// Each list holds indexes. File and section symbols are in none.
  Symbols named(const HashedName& name) const;
  Symbols globals(const HashedName& name) const { return in_file(name, global); }
  /// Their file is not known: it was stripped, or the linker has made them local.
  Symbols strays(const HashedName& name) const { return in_file(name, unknown_file); }
  /// Paths are compared by their last parts.
  Symbols locals(const HashedName& name, const char* path) const;

  bool has_file(const char* path) const { return path && files_.find(base_name(path)) != 0; }
  /// Null if the last file symbol has no name, or there is none.
  const char* last_file() const { return last_file_; }
  /// Whether several files have that base name.
  bool repeats_file(const char* path) const {
    return has_file(path) && repeated_files_.find(files_.find(base_name(path)));
  }
  /// Null unless the symbol is local and its file is known.
  const char* file_of(uint32_t symbol) const { return file_names_[file_numbers_[symbol]]; }

  /// Symbols of one kind and size at one address share a number; 0 if none there is weak.
  uint32_t place_of(uint32_t symbol) const { return places_.find(symbol + 1); }
  Symbols weak_at(uint32_t place) const { return weak_[place - 1]; }

private:
  static constexpr uint32_t global = 0;
  static constexpr uint32_t unknown_file = 1;

  static const char* base_name(const char* path) { return last_part(path).data(); }

  Symbols in_file(const HashedName& name, uint32_t file) const;
  void number_places();

  SymbolTable table_;
  NameMap files_;
  std::vector<const char*> file_names_{nullptr, nullptr};
  IntegerMap<uint32_t, bool> repeated_files_;
  const char* last_file_ = nullptr;
  std::vector<uint32_t> file_numbers_;
  NameMap names_;
  /// The symbols by name, then file. Name number N starts at starts_[N].
  std::vector<uint32_t> sorted_;
  std::vector<uint32_t> starts_;
  IntegerMap<uint32_t> places_;
  std::vector<std::vector<uint32_t>> weak_;
};

} // namespace ctf
