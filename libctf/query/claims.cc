#include "query/claims.h"

#include "query/types.h"

namespace ctf {
namespace {

struct IndexHolder final : Attachment {
  explicit IndexHolder(const SymbolTable& table) : index(table) {}
  SymbolIndex index;
};

using Match = SymbolMatches::Match;

/// A link's output has a parent without a name, whose entries are from any file.
void add_entries(const Dict& dict, BindingKind kind, std::vector<Claim>& claims,
                 std::vector<Match>& positional) {
  const Bindings& bindings = dict.bindings(kind);
  if (bindings.is_positional())
    for (uint32_t index = 0; index < bindings.positions(); ++index)
      if (const TypeId type = bindings.find_by_position(index)) {
        positional.push_back({index, static_cast<uint32_t>(claims.size())});
        claims.push_back({{dict.symbols()[index].name, type}, kind, &dict, dict.cu_name()});
      }
  const Column<uint32_t>& symbols = bindings.stored().symbols;
  for (size_t at = 0; at < symbols.size(); ++at)
    if (symbols[at] != 0)
      positional.push_back({symbols[at], static_cast<uint32_t>(claims.size() + at)});
  for (const Binding& entry : bindings.is_positional() ? bindings.added() : bindings.read_all())
    claims.push_back({entry, kind, &dict, dict.cu_name()});
}

/// A linker places an entry by its name alone, so one dict's may be another's rival.
void keep_undisputed(std::span<const Claim> claims, std::vector<Match>& positional) {
  NameMapTo<const Dict*> owners;
  NameMapTo<bool> is_disputed;
  for (const Claim& claim : claims)
    if (const Dict* earlier =
            claim.is_variable ? nullptr : std::exchange(owners[claim.name], claim.dict);
        earlier && earlier != claim.dict)
      is_disputed[claim.name] = true;
  std::erase_if(positional,
                [&](Match match) { return is_disputed.find(claims[match.claim].name); });
}

std::vector<Claim> entries_of(std::span<const Dict* const> dicts, bool takes_variables,
                              std::vector<Match>& positional) {
  std::vector<Claim> claims;
  for (const Dict* dict : dicts) {
    add_entries(*dict, BindingKind::object, claims, positional);
    add_entries(*dict, BindingKind::function, claims, positional);
    if (takes_variables)
      add_claims_of_variables(*dict, claims);
  }
  if (dicts.size() > 1 && !positional.empty())
    keep_undisputed(claims, positional);
  return claims;
}

/// Of an entry that has been matched with no symbol.
Linkage linkage_of_unmatched(const Claim& claim, const SymbolIndex& index,
                             const SymbolMatches& matches) {
  const SymbolIndex::Symbols all = index.named(claim.name);
  const SymbolIndex::Symbols globals = index.globals(claim.name);
  if (all.empty() && index.is_complete())
    return Linkage::absent;
  if (all.empty())
    return claim.linkage;
  if (claim.linkage == Linkage::local || globals.empty() || matches.claim_on(globals[0]))
    return Linkage::local;
  return Linkage::doubtful;
}

} // namespace

void add_claims_of_variables(const Dict& dict, std::vector<Claim>& claims) {
  const bool is_linked = std::strcmp(dict.stored_form().symbols.cts_name, ".dynsym") == 0;
  for (Binding variable : dict.variables().read_all()) {
    const BindingKind kind =
        resolve_function(dict, variable.type) ? BindingKind::function : BindingKind::object;
    if (!variable.type || dict.bindings(kind).find(variable.name) == variable.type)
      continue;
    // A linker would have made an entry of a dynamic symbol's variable.
    if (is_linked && !symbol_index_of(dict).globals(variable.name).empty())
      variable.linkage = Linkage::local;
    claims.push_back({variable, kind, &dict, dict.cu_name(), {}, 0, true});
  }
}

bool share_symbol_table(const Dict& one, const Dict& other) {
  return one.symbols().exists() && one.symbols().is_same_as(other.symbols());
}

const SymbolIndex& symbol_index_of(const Dict& dict) {
  const Dict& owner =
      dict.parent() && share_symbol_table(dict, *dict.parent()) ? *dict.parent() : dict;
  const auto& held = owner.objects().symbol_index().get([&](std::unique_ptr<Attachment>& made) {
    made = std::make_unique<IndexHolder>(owner.symbols());
  });
  return static_cast<const IndexHolder&>(*held).index;
}

SymbolMatches match_own_symbols(std::span<const Dict* const> dicts, bool takes_variables) {
  std::vector<Match> positional;
  std::vector<Claim> claims = entries_of(dicts, takes_variables, positional);
  return {symbol_index_of(*dicts[0]), std::move(claims), positional};
}

SymbolMatches match_one_name(std::span<const Dict* const> dicts, size_t symbol) {
  const char* name = dicts[0]->symbols()[symbol].name;
  std::vector<Claim> claims;
  for (const Dict* dict : dicts)
    for (const BindingKind kind : {BindingKind::object, BindingKind::function})
      if (const TypeId type = dict->bindings(kind).find(name))
        claims.push_back({{name, type}, kind, dict, dict->cu_name()});
  return {symbol_index_of(*dicts[0]), std::move(claims)};
}

std::vector<Claim> claims_of(std::span<const Dict* const> dicts, bool takes_variables) {
  if (!dicts[0]->symbols().exists()) {
    std::vector<Match> none;
    return entries_of(dicts, takes_variables, none);
  }
  const SymbolIndex& index = symbol_index_of(*dicts[0]);
  const SymbolMatches matches = match_own_symbols(dicts, takes_variables);
  std::vector<Claim> claims = matches.claims();
  std::vector<bool> is_matched(claims.size());
  for (const auto [number, at] : matches.matches()) {
    const ElfSymbol symbol = index.table()[number];
    const bool is_repeat = is_matched[at];
    is_matched[at] = true;
    Claim& claim = is_repeat ? claims.emplace_back(matches.claims()[at]) : claims[at];
    if (is_repeat)
      claim.name = symbol.name;
    claim.linkage = linkage_of(symbol);
    claim.address = symbol.value;
    claim.size = symbol.size;
    if (symbol.is_local())
      claim.file = index.file_of(number);
    // If lld or mold makes an object's global local, they leave it under the object's last file.
    else if (!claim.file && claim.dict->traits().symbols.are_certain())
      claim.file = index.last_file();
  }
  for (size_t at = 0; at < is_matched.size(); ++at)
    if (!is_matched[at])
      claims[at].linkage = linkage_of_unmatched(claims[at], index, matches);
  return claims;
}

} // namespace ctf
