#include "convert/bindings.h"

#include "convert/merge.h"
#include "convert/merged_symbols.h"

namespace ctf {
namespace {

/// Local symbols can share a name. Each then takes the next type that the dict has for it.
class Namesakes {
public:
  Namesakes(const Dict& dict, const Bindings& bindings, uint32_t symbol_type) {
    // The untyped ones count too, or they would take the types of those after them.
    for (size_t index = 0; bindings.is_positional() && index < dict.symbols().size(); ++index)
      if (const ElfSymbol symbol = dict.symbols()[index];
          symbol.type == symbol_type && symbol.is_counted())
        entries_.push_back({symbol.name, bindings.find_by_position(index)});
    if (!bindings.is_positional())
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
      return {};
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

SymbolEntries named_entries(const Dict& dict, const Bindings& bindings) {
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
  return {sorted_by_name(bindings.read_all())};
}

} // namespace

WrittenBindings named_bindings(const Dict& dict) {
  WrittenBindings all{named_entries(dict, dict.objects()), named_entries(dict, dict.functions()),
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

SymbolEntries entries_in_order(const Dict& dict, BindingKind kind, const SymbolTable& symbols,
                               bool takes_variables) {
  const bool is_data = kind == BindingKind::object;
  const uint32_t wanted = is_data ? STT_OBJECT : STT_FUNC;
  symbols.check_long_names();
  dict.symbols().check_long_names();
  Namesakes types(dict, dict.bindings(kind), wanted);
  const std::vector<TypeId> merged =
      is_merged(dict) ? types_of_merged_symbols(dict, kind, symbols) : std::vector<TypeId>();
  SymbolEntries section{{}, true};
  for (size_t index = 0; index < symbols.size(); ++index) {
    const ElfSymbol symbol = symbols[index];
    if (symbol.type != wanted || !symbol.is_counted())
      continue;
    TypeId type = merged.empty() ? types.take(symbol) : merged[index];
    if (!type && is_data && takes_variables && !dict.objects().find(symbol.name))
      type = dict.variables().find(symbol.name);
    section.entries.push_back({symbol.name, type});
  }
  return section;
}

} // namespace ctf
