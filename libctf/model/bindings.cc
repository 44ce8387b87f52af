#include "model/bindings.h"

#include "model/dict.h"

namespace ctf {

void Bindings::Decoded::check() const {
  if (follows_other_table)
    fail(ECTF_SYMTAB, "the symbols' types cannot be read: they follow the order of a symbol table, "
                      "which has changed since they were written");
}

void Bindings::match_symbols(Decoded& into) const {
  const SymbolTable& symbols = dict_.symbols();
  const SymbolTraits& traits = dict_.traits().symbols;
  const Column<TypeId>& types = stored_.types;
  // Most children of an archive have no entries, and need not pay for reading the table.
  if (types.empty() || !symbols.exists() || traits.meaning != SymbolTraits::Meaning::this_table)
    return;
  symbols.check_long_names();
  into.follows_other_table = traits.checksum && *traits.checksum != symbols.checksum();
  if (into.follows_other_table)
    return;
  const uint32_t wanted = kind_ == BindingKind::object ? STT_OBJECT : STT_FUNC;
  size_t used = 0;
  for (size_t index = 0; index < symbols.size() && used < types.size(); ++index) {
    const ElfSymbol symbol = symbols[index];
    const bool has_entry = symbol.type == wanted && symbol.is_counted(traits.counted);
    const TypeId type = has_entry ? types[used++] : TypeId();
    into.by_symbol.push_back(type);
    if (type)
      into.entries.push_back({symbol.name, type, linkage_of(symbol)});
  }

  // One entry left over may be a function section's padding.
  const bool is_padding = wanted == STT_FUNC && used + 1 == types.size() && !types[used];
  if (traits.has_entry_for_each && used < types.size() && !is_padding) {
    dict_.messages().warn("the %s section has %zu entries for %zu symbols, so those get no types",
                          wanted == STT_FUNC ? "function info" : "data object", types.size(), used);
    into = {};
  }
}

// Some producers call every function static, and a conversion may have had to guess, so a linkage
// only says which entry of a name comes first.
void Bindings::read_annotations(Decoded& into) const {
  const Role wanted = kind_ == BindingKind::function ? Role::function : Role::variable;
  std::vector<Binding> others;
  for (const Detail& detail : dict_.types().facts().details().all())
    if (detail.role == wanted && detail.name && (detail.type || kind_ == BindingKind::variable))
      (detail.value == CTF_EXT_LINKAGE_GLOBAL ? into.entries : others)
          .push_back(
              {dict_.strings()[detail.name], detail.type,
               detail.value == CTF_EXT_LINKAGE_EXTERN ? Linkage::declared : Linkage::unknown});
  append_all(into.entries, std::move(others));
}

void Bindings::read_numbered(Decoded& into) const {
  into.entries.reserve(stored_.types.size());
  into.by_symbol.resize(dict_.symbols().size());
  for (size_t at = 0; at < stored_.types.size(); ++at) {
    into.entries.push_back(
        {dict_.strings()[stored_.names[at]], stored_.types[at], stored_.linkages[at]});
    if (stored_.symbols[at] != 0)
      into.by_symbol[stored_.symbols[at]] = stored_.types[at];
  }
}

void Bindings::decode(Decoded& into) const {
  if (stored_.are_annotations)
    return read_annotations(into);
  if (!stored_.symbols.empty())
    return read_numbered(into);
  if (is_positional())
    return match_symbols(into);
  into.entries.reserve(stored_.names.size());
  for (size_t at = 0; at < stored_.names.size(); ++at)
    if (const TypeId type = stored_.types[at]; type || kind_ == BindingKind::variable)
      into.entries.push_back({dict_.strings()[stored_.names[at]], type});
}

std::vector<Binding> Bindings::read_all() const {
  Decoded fresh;
  decode(fresh);
  fresh.check();
  fresh.entries.insert(fresh.entries.end(), added_.begin(), added_.end());
  return std::move(fresh.entries);
}

const Bindings::Decoded& Bindings::decoded() const {
  const Decoded& decoded = decoded_.get([this](Decoded& into) { decode(into); });
  decoded.check();
  return decoded;
}

Bindings::Names& Bindings::names() const {
  return names_.get([this](Names& names) {
    const auto for_each_entry = [this](auto visit) {
      for (const std::vector<Binding>* entries : {&added_, &decoded().entries})
        std::ranges::for_each(*entries, visit);
    };
    names.types.reserve(size());
    for_each_entry([&](const Binding& binding) {
      if (TypeId& type = names.types[binding.name]; !type)
        type = binding.type;
      else
        names.repeated[binding.name] = true;
    });
    if (names.repeated.size() == 0)
      return;
    NameMapTo<const Binding*> best;
    for_each_entry([&](const Binding& binding) {
      if (binding.type && names.repeated.find(binding.name))
        if (const Binding*& held = best[binding.name]; !held || binding.linkage < held->linkage)
          names.types.existing(binding.name) = (held = &binding)->type;
    });
  });
}

void Bindings::add(Binding binding) {
  TypeId& type = names().types[binding.name];
  assert(!type);
  added_.push_back(binding);
  type = binding.type;
}

void Bindings::add_all(std::vector<Binding> bindings) noexcept {
  append_all(added_, std::move(bindings));
  names_.reset();
}

void Bindings::truncate(size_t count) noexcept {
  if (count < added_before_decoding_) {
    added_before_decoding_ = count;
    names_.reset();
  }
  for (; added_.size() > count; added_.pop_back())
    if (Names* names = names_.peek())
      names->types.existing(added_.back().name) = {};
}

TypeId Bindings::find_by_position(size_t symbol_index) const {
  const std::vector<TypeId>& types = decoded().by_symbol;
  return symbol_index < types.size() ? types[symbol_index] : TypeId();
}

void Bindings::forget_symbols() {
  matches_.reset();
  symbol_index_.reset();
  if (is_positional())
    forget_entries();
}

void Bindings::forget_entries() noexcept {
  decoded_.reset();
  names_.reset();
  added_before_decoding_ = added_.size();
}

} // namespace ctf
