#include "convert/symbol_slots.h"

namespace ctf {
namespace {

/// Local symbols can share a name. Each then takes the next type that the dict has for it.
class Namesakes {
public:
  Namesakes(const Dict& dict, const Bindings& bindings, uint32_t symbol_type) {
    // The untyped ones count too, or they would take the types of those after them.
    for (size_t index = 0; !bindings.is_indexed() && index < dict.symbols.size(); ++index)
      if (const ElfSymbol symbol = dict.symbols[index];
          symbol.type == symbol_type && symbol.has_slot())
        entries_.push_back({symbol.name, bindings.in_slot_of(index)});
    if (bindings.is_indexed())
      entries_ = bindings.read_all();
    else
      entries_.insert(entries_.begin(), bindings.added().begin(), bindings.added().end());

    later_.resize(entries_.size());
    for (uint32_t ordinal = entries_.size(); ordinal > 0; --ordinal)
      later_[ordinal - 1] = std::exchange(next_[entries_[ordinal - 1].name], ordinal);
  }

  /// 0 once the name's types are used up, unless the symbol is just another version of it.
  TypeId take(const ElfSymbol& symbol) {
    const uint32_t ordinal = next_.find(symbol.name);
    if (ordinal == 0)
      return 0;
    if (later_[ordinal - 1] != 0 || symbol.is_local)
      next_.existing(symbol.name) = later_[ordinal - 1];
    return entries_[ordinal - 1].type;
  }

private:
  std::vector<Binding> entries_;
  /// Both hold one more than a position in entries_.
  std::vector<uint32_t> later_;
  NameMap next_;
};

} // namespace

SymbolSection slots_in_order(const Dict& dict, BindingKind kind, const SymbolTable& symbols,
                             bool takes_variables) {
  const bool is_data = kind == BindingKind::object;
  const uint32_t wanted = is_data ? STT_OBJECT : STT_FUNC;
  symbols.check_long_names();
  dict.symbols.check_long_names();
  Namesakes types(dict, is_data ? dict.objects : dict.functions, wanted);
  SymbolSection section{{}, false};
  for (size_t index = 0; index < symbols.size(); ++index) {
    const ElfSymbol symbol = symbols[index];
    if (symbol.type != wanted || !symbol.has_slot())
      continue;
    TypeId type = types.take(symbol);
    if (type == 0 && is_data && takes_variables && dict.objects.find(symbol.name) == 0)
      type = dict.variables.find(symbol.name);
    section.entries.push_back({symbol.name, type});
  }
  return section;
}

} // namespace ctf
