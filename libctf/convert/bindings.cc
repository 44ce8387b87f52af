#include "convert/bindings.h"

#include "convert/merge.h"
#include "query/claims.h"

namespace ctf {
namespace {

SymbolMatches match_with(const Dict& dict, const SymbolIndex& index, bool takes_variables) {
  const Dict* const alone[] = {&dict};
  if (is_merged(dict))
    return {index, claims_of_merged(dict, takes_variables)};
  if (dict.symbols().exists() && index.table() == dict.symbols())
    return match_own_symbols(alone, takes_variables);
  return {index, claims_of(alone, takes_variables)};
}

/// A weak alias gains an entry, so that it keeps its type without the symbol table. One for no
/// symbol is left out if readers could take it for that of a real one.
std::vector<Binding> true_entries(const Dict& dict, BindingKind kind) {
  std::vector<Binding> entries;
  const Dict* const alone[] = {&dict};
  for (const Claim& claim : claims_of(alone))
    if (claim.kind == kind)
      entries.push_back(claim);
  std::ranges::stable_sort(entries, {}, &Binding::linkage);
  NameMapTo<std::optional<Linkage>> best;
  std::erase_if(entries, [&](const Binding& entry) {
    std::optional<Linkage>& held = best[entry.name];
    const bool is_misleading =
        (entry.linkage == Linkage::absent && held && *held != Linkage::absent) ||
        (entry.linkage == Linkage::weak && held == Linkage::strong);
    held = held.value_or(entry.linkage);
    return is_misleading;
  });
  return entries;
}

SymbolEntries named_entries(const Dict& dict, BindingKind kind, bool is_corrected) {
  const Bindings& bindings = dict.bindings(kind);
  using enum SymbolTraits::Meaning;
  const SymbolTraits::Meaning meaning = dict.traits().symbols.meaning;
  const bool is_unnamed =
      meaning == another_table || (meaning == this_table && !dict.symbols().exists());
  if (!bindings.stored().types.empty() && bindings.is_positional() && is_unnamed) {
    if (bindings.added().empty())
      return stored_entries(bindings);
    dict.messages().warn("stored symbol types are dropped: without the symbol table they have no "
                         "names, which they need beside the added ones");
  }
  return {sorted_by_name(is_corrected ? true_entries(dict, kind) : bindings.read_all())};
}

} // namespace

WrittenBindings named_bindings(const Dict& dict, bool is_corrected) {
  WrittenBindings all{named_entries(dict, BindingKind::object, is_corrected),
                      named_entries(dict, BindingKind::function, is_corrected),
                      sorted_by_name(dict.variables().read_all())};
  if (all.objects.is_positional || all.functions.is_positional)
    all.follow_dynamic_table = dict.traits().symbols.follows_dynamic_table;
  return all;
}

SymbolEntries stored_entries(const Bindings& bindings) {
  const Column<TypeId>& types = bindings.stored().types;
  SymbolEntries section{{}, true};
  for (size_t at = 0; at < types.size(); ++at)
    section.entries.push_back({"", types[at]});
  return section;
}

void put_in_order(const Dict& dict, const SymbolTable& symbols, bool takes_variables,
                  WrittenBindings& bindings) {
  const SymbolIndex index(symbols);
  const SymbolMatches matches = match_with(dict, index, takes_variables);
  matches.warn_of_untyped(index, dict.messages());
  const auto is_thread_local = [&](auto match) { return symbols[match.symbol].type == STT_TLS; };
  if (const auto lost = std::ranges::find_if(matches.matches(), is_thread_local);
      lost != matches.matches().end())
    dict.messages().warn("thread-local symbols, such as %s, get no type: entries in the order of a "
                         "symbol table have no place for them",
                         symbols[lost->symbol].name);
  bindings.objects = bindings.functions = {{}, true};
  for (size_t number = 0; number < symbols.size(); ++number)
    if (const ElfSymbol symbol = symbols[number]; symbol.is_counted()) {
      const Claim* claim = matches.claim_on(number);
      (symbol.type == STT_OBJECT ? bindings.objects : bindings.functions)
          .entries.push_back({symbol.name, claim ? claim->type : TypeId()});
    }
}

void keep_unambiguous(const Dict& dict, const SymbolTable& symbols, bool for_globals,
                      WrittenBindings& bindings) {
  if (bindings.objects.is_positional || bindings.functions.is_positional)
    return;
  const SymbolIndex index(symbols);
  const SymbolMatches matches = match_with(dict, index, false);
  matches.warn_of_untyped(index, dict.messages());
  for (const BindingKind kind : {BindingKind::object, BindingKind::function}) {
    std::vector<Binding>& entries =
        (kind == BindingKind::object ? bindings.objects : bindings.functions).entries;
    std::erase_if(entries, [&](const Binding& entry) { return !index.named(entry.name).empty(); });
    // A reader by name finds the first, which should be the global.
    for (const bool takes_locals : {false, true})
      for (size_t number = 0; number < symbols.size(); ++number) {
        const Claim* claim = matches.claim_on(number);
        const ElfSymbol symbol = symbols[number];
        if (claim && claim->kind == kind && symbol.is_local() == takes_locals &&
            !(takes_locals && for_globals && !index.globals(symbol.name).empty()))
          entries.push_back({symbol.name, claim->type, linkage_of(symbol)});
      }
    entries = sorted_by_name(entries);
  }
}

} // namespace ctf
