// What a linker reports of the file that it is writing: its dynamic strings and symbols.
#pragma once

#include "write/write.h"

namespace ctf {

class Reported {
public:
  /// `next(offset)` gives each string and sets its offset, and then null. A failure adds none.
  template <class Next> void add_strings(Next next) {
    std::vector<OfferedString> offered;
    uint32_t offset = 0;
    while (const char* text = next(offset))
      if (const std::optional<StringRef> ref = Strings::external_ref(offset); ref && *text)
        offered.push_back({texts_.keep(text), offset, *ref});
    add_offered(offered);
  }
  /// Null if there are none.
  const NameMapTo<StringRef>* strings() const { return refs_.size() > 0 ? &refs_ : nullptr; }

  void add_symbol(const ctf_link_sym_t& symbol);
  /// Puts the symbols reported so far into effect, naming those that came by string offset.
  void settle_symbols();

  /// The dict's bindings, less the symbols that were not reported and the variables that only
  /// repeat a symbol. Warnings are queued on the dict.
  WrittenBindings filter(const Dict& dict) const;

private:
  struct OfferedString {
    const char* text;
    uint32_t offset;
    StringRef ref;
  };
  struct Symbol {
    const char* name;
    size_t name_offset;
    uint32_t index;
    uint32_t type;
    uint32_t section;
    uint32_t value;
    /// Among the counted symbols: how many of its type with a lower index are not superseded.
    uint32_t rank = 0;
    /// The last report of a name that has also been reported at another address.
    bool has_other_versions = false;
  };

  void add_offered(std::span<const OfferedString> strings);
  SymbolEntries filter_symbols(const Bindings& bindings, uint32_t type,
                               NameMapTo<TypeId>& survivors, MessageQueue& messages) const;

  Arena texts_;
  NameMapTo<StringRef> refs_;
  IntegerMap<uint64_t, const char*> by_offset_;
  std::vector<Symbol> reported_;
  /// Those that get a positional entry, by ascending index.
  std::vector<Symbol> counted_;
  /// One more than the position in counted_ of a name's last report.
  NameMap latest_;
};

} // namespace ctf
