#include "link/reported.h"

#include "support/settings.h"

#include <numeric>

namespace ctf {

void Reported::add_offered(std::span<const OfferedString> strings) {
  by_offset_.reserve(by_offset_.size() + strings.size());
  refs_.reserve(refs_.size() + strings.size());
  for (const OfferedString& string : strings) {
    by_offset_[uint64_t{string.offset} + 1] = string.text;
    refs_[string.text] = string.ref;
  }
}

void Reported::add_symbol(const ctf_link_sym_t& symbol) {
  const bool by_offset = !symbol.st_name && symbol.st_nameidx_set;
  const char* name = by_offset ? nullptr : texts_.keep(symbol.st_name ? symbol.st_name : "");
  // BFD widens the reserved section numbers to 32 bits. GNU misses that, and gives the symbols
  // that name versions an entry which no reader expects: later objects read back the wrong types.
  constexpr uint32_t wide_absolute = 0xffff0000 | SHN_ABS;
  const bool is_absolute = symbol.st_shndx == wide_absolute && !settings().gnu_compatible;
  reported_.push_back({name, symbol.st_nameidx, symbol.st_symidx, symbol.st_type,
                       is_absolute ? SHN_ABS : symbol.st_shndx, symbol.st_value});
}

void Reported::settle_symbols() {
  std::vector<Symbol> arrived;
  for (Symbol symbol : reported_) {
    if (!symbol.name)
      symbol.name = by_offset_.find(uint64_t{symbol.name_offset & CTF_MAX_NAME} + 1);
    if (symbol.name &&
        ElfSymbol{symbol.name, symbol.type, symbol.section, symbol.value}.is_counted())
      arrived.push_back(symbol);
  }
  std::vector<uint32_t> by_index(arrived.size());
  std::iota(by_index.begin(), by_index.end(), 0);
  std::ranges::sort(by_index, {}, [&](uint32_t at) { return std::pair(arrived[at].index, at); });

  std::vector<Symbol> counted;
  NameMap latest;
  for (const uint32_t at : by_index) {
    counted.push_back(arrived[at]);
    if (uint32_t& ordinal = latest[arrived[at].name]; ordinal == 0 || by_index[ordinal - 1] < at)
      ordinal = counted.size();
  }
  uint32_t objects = 0;
  uint32_t functions = 0;
  for (uint32_t at = 0; at < counted.size(); ++at) {
    uint32_t& before = counted[at].type == STT_OBJECT ? objects : functions;
    counted[at].rank = before;
    Symbol& last = counted[latest.find(counted[at].name) - 1];
    last.has_other_versions |= last.value != counted[at].value;
    before += &last == &counted[at];
  }
  counted_ = std::move(counted);
  latest_ = std::move(latest);
}

SymbolEntries Reported::filter_symbols(const Bindings& bindings, uint32_t type,
                                       NameMapTo<TypeId>& survivors, MessageQueue& messages) const {
  std::vector<Binding> kept;
  const Symbol* highest = nullptr;
  bool needs_names = false;
  for (const Binding& binding : bindings.read_all()) {
    const HashedName name = binding.name;
    const uint32_t ordinal = latest_.find(name);
    if (ordinal != 0 && binding.linkage == Linkage::doubtful)
      messages.warn("symbol %s may get no type: an input's entry could also be that of a static "
                    "of the same name",
                    binding.name);
    if (ordinal == 0 || binding.linkage > Linkage::declared)
      continue;
    const Symbol& symbol = counted_[ordinal - 1];
    if (symbol.type != type) {
      messages.warn("symbol %s (%x) added to CTF as a %s but is of type %x.  The symbol type "
                    "lookup tables are probably corrupted",
                    binding.name, symbol.index, type == STT_OBJECT ? "data object" : "function",
                    symbol.type);
    } else if (TypeId& survivor = survivors[name]; !survivor) {
      survivor = binding.type;
      kept.push_back(binding);
      // The type is that of one version. A position would give it to the others too.
      needs_names |= binding.linkage != Linkage::unknown && symbol.has_other_versions;
      highest = highest && highest > &symbol ? highest : &symbol;
    }
  }

  // An index costs a word an entry, and going without costs one for each symbol with no type.
  if (!highest || needs_names || highest->rank + 1 - kept.size() >= 3 * kept.size())
    return {sorted_by_name(kept)};
  SymbolEntries positional{{}, true};
  for (const Symbol& symbol : std::span(counted_.data(), highest + 1))
    if (symbol.type == type) {
      const bool is_kept = counted_[latest_.find(symbol.name) - 1].type == type;
      positional.entries.push_back({symbol.name, is_kept ? survivors.find(symbol.name) : TypeId()});
    }
  return positional;
}

WrittenBindings Reported::filter(const Dict& dict) const {
  NameMapTo<TypeId> survivors;
  WrittenBindings kept;
  kept.promise_order = true;
  kept.objects = filter_symbols(dict.objects(), STT_OBJECT, survivors, dict.messages());
  kept.functions = filter_symbols(dict.functions(), STT_FUNC, survivors, dict.messages());
  std::vector<Binding> variables = dict.variables().read_all();
  std::erase_if(variables,
                [&](Binding variable) { return survivors.find(variable.name) == variable.type; });
  kept.variables = sorted_by_name(variables);
  return kept;
}

} // namespace ctf
