// The functions and data that an ELF file defines, imports and exports.
#pragma once

#include <ctf-ext.h>
#include <optional>
#include <string>
#include <vector>

namespace tools {

struct FileSymbol {
  /// Without a version.
  std::string name;
  int scope; ///< CTF_EXT_SCOPE_*.
  bool is_function;
};

struct FileSymbols {
  std::vector<FileSymbol> all;
  /// It is an executable or a shared library.
  bool is_linked;
  /// It has no .symtab.
  bool is_stripped;
};

/// Nothing unless it is an ELF file whose sections can be read.
std::optional<FileSymbols> symbols_of_file(const char* path);

} // namespace tools
