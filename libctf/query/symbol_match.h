// A name does not identify a symbol: statics share names with each other and with globals. This
// decides which entry of a dict describes which symbol of a table, and says where it cannot.
#pragma once

#include "model/dict.h"
#include "query/symbol_index.h"

namespace ctf {

/// An entry of a dict, with what is known of the symbol that it describes.
struct Claim : Binding {
  BindingKind kind;
  /// The dict that has the entry.
  const Dict* dict;
  /// The source file that has the symbol; null if it is not known.
  const char* file = nullptr;
  /// The symbol's value in the dict's own table, if it has been found there.
  std::optional<uint64_t> address{};
  /// Its size there; 0 if it is not known.
  uint64_t size = 0;
  /// The entry is a variable, which stands in for a symbol.
  bool is_variable = false;
};

class SymbolMatches {
public:
  struct Match {
    uint32_t symbol;
    uint32_t claim;
  };

  /// `known` are certain from the start.
  SymbolMatches(const SymbolIndex& index, std::vector<Claim> claims,
                std::span<const Match> known = {});

  const std::vector<Claim>& claims() const { return claims_; }
  /// A claim can have several symbols, and claims that agree can share one.
  const std::vector<Match>& matches() const { return matches_; }
  /// Null if the symbol gets no type.
  const Claim* claim_on(size_t symbol) const;

  /// Queues a warning if symbols get no type although there are claims on their names.
  void warn_of_untyped(const SymbolIndex& index, MessageQueue& messages) const;

private:
  friend class NameMatcher;

  void add(Match match);
  void add_if_possible(const SymbolIndex& index, Match match);
  void add_aliases(const SymbolIndex& index);

  std::vector<Claim> claims_;
  std::vector<Match> matches_;
  /// Both keys and values are one more than indexes.
  IntegerMap<uint64_t> by_symbol_;
};

/// Whether the symbol can have an entry of that kind.
inline bool suits(const ElfSymbol& symbol, BindingKind kind) {
  return kind == BindingKind::function ? symbol.type != STT_OBJECT && symbol.type != STT_TLS
                                       : symbol.type != STT_FUNC && symbol.type != STT_GNU_IFUNC;
}

/// The size that a data symbol of that type has, or 0 if it may have any.
uint64_t symbol_size_for(const Dict& dict, TypeId id);

/// False if the symbol's size shows that it is data of another type.
bool may_have_type(const ElfSymbol& symbol, const Dict& dict, TypeId id);

} // namespace ctf
