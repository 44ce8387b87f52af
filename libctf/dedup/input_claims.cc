#include "dedup/input_claims.h"

#include "query/claims.h"
#include "support/parallel.h"

namespace ctf {

void find_claims(std::span<Input> inputs, bool for_all, unsigned workers) {
  const auto key_of = [](const void* address) { return reinterpret_cast<uintptr_t>(address) + 1; };
  std::vector<std::vector<const Dict*>> families;
  IntegerMap<uint64_t> family_of_table;
  // A dict that is given twice has its claims once.
  IntegerMap<uint64_t, Input*> input_of_dict;
  for (Input& input : inputs) {
    const Dict& dict = *input.dict;
    if (!for_all && !dict.symbols().exists())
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
    for (const Claim& claim : claims_of(families[family], for_all))
      input_of_dict.find(key_of(claim.dict))->claims->push_back(claim);
  });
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
