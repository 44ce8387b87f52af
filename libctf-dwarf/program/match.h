// Decides which DIE describes which symbol. In order of trust, a symbol takes:
//
//   1. the DIE of its name at its address;
//   2. a definition of its name that has no address, as code that was folded has none;
//   3. the only DIE at its address, whose alias it is;
//   4. a declaration of its name.
#pragma once

#include "program/places.h"

namespace ctf::dwarf {

struct SymbolMatch : Offer {
  /// 0 for a definition that a table of only dynamic symbols lacks.
  uint32_t symbol;
  /// The symbol has another name than the source's.
  bool is_alias;
};

/// `code` has the contents of what is loaded, which a debug file lacks.
/// A global that several units define has a match for each that could be the one which was kept.
std::vector<SymbolMatch> match_symbols(const Symbols& symbols, Image& code,
                                       std::span<const UnitOutput> units);

inline std::string_view unversioned(std::string_view name) {
  return name.substr(0, name.find('@'));
}
/// Without the version that a linker has added, unless that is not the default.
std::string_view plain_name(const ElfSymbol& symbol);

} // namespace ctf::dwarf
