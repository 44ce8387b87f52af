#include "dedup/input_claims.h"

#include "query/claims.h"
#include "support/parallel.h"

namespace ctf {
namespace {

/// Drops the claims on names that the output has, unless they are known to describe its symbols.
void keep_true_claims(std::span<Input> inputs, const OutputSymbols& output) {
  std::vector<Claim> all;
  for (const Input& input : inputs)
    all.insert(all.end(), input.claims->begin(), input.claims->end());
  const SymbolIndex index(output.table);
  const SymbolMatches matches(index, all);
  matches.warn_of_untyped(index, output.messages);
  std::vector<std::optional<Linkage>> found(all.size());
  for (const auto [symbol, claim] : matches.matches())
    if (const Linkage linkage = linkage_of(output.table[symbol]);
        std::strcmp(output.table[symbol].name, all[claim].name) == 0)
      found[claim] = linkage == Linkage::weak ? Linkage::strong : linkage;

  size_t number = 0;
  for (Input& input : inputs)
    for (Claim claim : std::exchange(*input.claims, {})) {
      const std::optional<Linkage> linkage = found[number++];
      const SymbolIndex::Symbols symbols = index.named(claim.name);
      const bool is_harmless =
          symbols.empty() || (claim.linkage == Linkage::declared && matches.claim_on(symbols[0]));
      claim.linkage = linkage.value_or(claim.linkage);
      if (linkage || is_harmless)
        input.claims->push_back(claim);
    }
}

} // namespace

void find_claims(std::span<Input> inputs, const ClassRules& rules, unsigned workers) {
  const auto key_of = [](const void* address) { return reinterpret_cast<uintptr_t>(address) + 1; };
  std::vector<std::vector<const Dict*>> families;
  IntegerMap<uint64_t> family_of_table;
  // A dict that is given twice has its claims once.
  IntegerMap<uint64_t, Input*> input_of_dict;
  for (Input& input : inputs) {
    const Dict& dict = *input.dict;
    if (!rules.output_symbols && !dict.symbols().exists())
      continue;
    input.claims.emplace();
    if (input_of_dict.find(key_of(&dict)))
      continue;
    input_of_dict[key_of(&dict)] = &input;
    uint32_t& family = family_of_table[key_of(dict.symbols().address())];
    if (family == 0 || !share_symbol_table(dict, *families[family - 1][0])) {
      families.emplace_back();
      family = families.size();
    }
    families[family - 1].push_back(&dict);
  }
  parallel_for(families.size(), workers, [&](unsigned, size_t family) {
    for (const Claim& claim : claims_of(families[family], rules.claims_variables))
      input_of_dict.find(key_of(claim.dict))->claims->push_back(claim);
  });
  if (rules.output_symbols)
    keep_true_claims(inputs, *rules.output_symbols);
}

std::vector<Binding> entries_of(const Input& input, BindingKind kind) {
  if (!input.claims || kind == BindingKind::variable)
    return input.dict->bindings(kind).read_all();
  std::vector<Binding> entries;
  for (const Claim& claim : *input.claims)
    if (claim.kind == kind && !claim.is_variable)
      entries.push_back(claim);
  return entries;
}

} // namespace ctf
