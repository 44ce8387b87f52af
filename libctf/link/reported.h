// What a linker reports of the file that it is writing: its dynamic strings and symbols.
#pragma once

#include "write/serialize.h"

namespace ctf {

class Reported {
public:
  void add_string(const char* text, uint32_t offset);
  /// Null if there are none.
  const NameMap* strings() const { return refs_.size() > 0 ? &refs_ : nullptr; }

  void add_symbol(const ctf_link_sym_t& symbol);
  /// Puts the symbols reported so far into effect, naming those that came by string offset.
  void settle_symbols();

  /// The dict's contents, less the symbols that were not reported and the variables that only
  /// repeat a symbol. Warnings are queued on the dict.
  Contents filter(const Dict& dict) const;

private:
  struct Symbol {
    const char* name;
    size_t name_offset;
    uint32_t index;
    uint32_t type;
    uint32_t section;
    uint32_t value;
    /// Among the counted symbols: how many of its type with a lower index are not superseded.
    uint32_t rank = 0;
  };

  SymbolSection filter_symbols(const Bindings& bindings, uint32_t type, NameMap& survivors,
                               MessageQueue& messages) const;

  Arena texts_;
  NameMap refs_;
  IntegerMap<uint64_t, const char*> by_offset_;
  std::vector<Symbol> reported_;
  /// Those that get a slot, by ascending index.
  std::vector<Symbol> counted_;
  /// One more than the position in counted_ of a name's last report.
  NameMap latest_;
};

} // namespace ctf
