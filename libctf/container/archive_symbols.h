// Namesakes' entries lie in several members, so only the archive as a whole can tell them apart.
#pragma once

#include "query/symbol_match.h"

namespace ctf {

class Archive;

class ArchiveSymbols {
public:
  /// The entry that describes the symbol, null if none is known to, or nothing if no member has
  /// an entry of its name.
  std::optional<const Claim*> find(const Archive& archive, size_t symbol) const;
  /// The archive's dicts have been dropped, or read their symbol table differently.
  void forget() { matched_.reset(); }

private:
  struct Matched {
    std::vector<DictRef> members;
    std::optional<SymbolMatches> matches;
    NameMapTo<bool> names;
  };

  static void match(const Archive& archive, Matched& into);

  Lazy<Matched> matched_;
};

} // namespace ctf
