#include "model/bindings.h"

#include "model/dict.h"

namespace ctf {

Bytes Bindings::type_words() const {
  return dict_.sections[kind_ == BindingKind::object ? object_section : function_section];
}

Bytes Bindings::name_words() const {
  return dict_
      .sections[kind_ == BindingKind::object ? object_index_section : function_index_section];
}

bool Bindings::is_indexed() const {
  return kind_ == BindingKind::variable || !name_words().empty();
}

void Bindings::match_symbols(Decoded& into) const {
  const SymbolTable& symbols = dict_.symbols;
  if (!symbols.exists() || dict_.has_foreign_slots)
    return;
  const uint32_t wanted = kind_ == BindingKind::object ? STT_OBJECT : STT_FUNC;
  const Bytes types = type_words();
  const size_t slots = types.size() / 4;
  // Most children of an archive have no slots, and need not pay for this.
  if (slots > 0)
    symbols.check_long_names();
  size_t slot = 0;
  for (size_t index = 0; index < symbols.size() && slot < slots; ++index) {
    const ElfSymbol symbol = symbols[index];
    const bool has_slot =
        symbol.type == wanted &&
        (dict_.is_from_openbsd ? symbol.has_slot_on_openbsd() : symbol.has_slot());
    const TypeId type = has_slot ? load<TypeId>(&types[4 * slot++]) : 0;
    into.by_symbol.push_back(type);
    if (type != 0)
      into.entries.push_back({symbol.name, type});
  }

  // Slots left over show that the table was rewritten. One may be a function section's padding.
  const bool is_padding =
      wanted == STT_FUNC && slot + 1 == slots && load<TypeId>(&types[4 * slot]) == 0;
  if (dict_.dialect->is_sun() && slot < slots && !is_padding) {
    dict_.messages.warn("the %s section has %zu entries for %zu symbols, so those get no types",
                        wanted == STT_FUNC ? "function info" : "data object", slots, slot);
    into = {};
  }
}

void Bindings::decode(Decoded& into) const {
  if (kind_ == BindingKind::variable) {
    const Bytes entries = dict_.sections[variable_section];
    into.entries.reserve(entries.size() / sizeof(ctf_varent_t));
    for (size_t at = 0; at + sizeof(ctf_varent_t) <= entries.size(); at += sizeof(ctf_varent_t)) {
      const auto entry = load<ctf_varent_t>(&entries[at]);
      into.entries.push_back({dict_.strings[entry.ctv_name], entry.ctv_type});
    }
  } else if (is_indexed()) {
    const Bytes types = type_words();
    const Bytes names = name_words();
    into.entries.reserve(types.size() / 4);
    for (size_t at = 0; at + 4 <= types.size(); at += 4)
      if (const auto type = load<TypeId>(&types[at]))
        into.entries.push_back({dict_.strings[load<StringRef>(&names[at])], type});
  } else {
    match_symbols(into);
  }
}

std::vector<Binding> Bindings::read_all() const {
  Decoded fresh;
  decode(fresh);
  fresh.entries.insert(fresh.entries.end(), added_.begin(), added_.end());
  return std::move(fresh.entries);
}

const Bindings::Decoded& Bindings::decoded() const {
  return decoded_.get([this](Decoded& into) { decode(into); });
}

NameMap& Bindings::names() const {
  return names_.get([this](NameMap& map) {
    map.reserve(size());
    for (const std::vector<Binding>* entries : {&added_, &stored()})
      for (const Binding& binding : *entries)
        if (TypeId& type = map[binding.name]; type == 0)
          type = binding.type;
  });
}

void Bindings::add(Binding binding) {
  TypeId& type = names()[binding.name];
  added_.push_back(binding);
  type = binding.type;
}

void Bindings::make_room(size_t more) {
  if (!added_.empty())
    added_.reserve(added_.size() + more);
}

void Bindings::add_all(std::vector<Binding> bindings) noexcept {
  if (added_.empty())
    added_ = std::move(bindings);
  else
    added_.insert(added_.end(), bindings.begin(), bindings.end());
  names_.reset();
}

void Bindings::truncate(size_t count) noexcept {
  for (; added_.size() > count; added_.pop_back())
    if (NameMap* map = names_.peek())
      map->existing(added_.back().name) = 0;
}

TypeId Bindings::in_slot_of(size_t symbol_index) const {
  const std::vector<TypeId>& types = decoded().by_symbol;
  return symbol_index < types.size() ? types[symbol_index] : 0;
}

void Bindings::forget_symbols() {
  if (!is_indexed()) {
    decoded_.reset();
    names_.reset();
  }
}

} // namespace ctf
