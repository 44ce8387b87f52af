#include "container/archive_symbols.h"

#include "container/archive.h"
#include "query/claims.h"

namespace ctf {

void ArchiveSymbols::match(const Archive& archive, Matched& into) {
  std::vector<const Dict*> dicts;
  for (size_t number = 0; number < archive.size(); ++number) {
    try {
      into.members.emplace_back(&archive.shared(number));
    } catch (const Failure&) {
      // A search of one member after another will report it.
      return;
    }
    dicts.push_back(into.members.back().get());
    if (!share_symbol_table(*dicts[0], *dicts.back()) ||
        !dicts.back()->traits().symbols.shares_table_with_parent)
      return;
  }
  const SymbolMatches& matches = into.matches.emplace(match_own_symbols(dicts));
  for (const Claim& claim : matches.claims())
    into.names[claim.name] = true;
  matches.warn_of_untyped(symbol_index_of(*dicts[0]), open_messages());
}

std::optional<const Claim*> ArchiveSymbols::find(const Archive& archive, size_t symbol) const {
  if (archive.size() < 2 || settings().gnu_compatible)
    return std::nullopt;
  const Matched& matched = matched_.get([&](Matched& into) { match(archive, into); });
  if (!matched.matches || symbol >= matched.members[0]->symbols().size())
    return std::nullopt;
  const Claim* claim = matched.matches->claim_on(symbol);
  if (!claim && !matched.names.find(matched.members[0]->symbols()[symbol].name))
    return std::nullopt;
  return claim;
}

} // namespace ctf
