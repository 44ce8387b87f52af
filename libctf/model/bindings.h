// Names bound to types: data symbols, function symbols and variables.
#pragma once

#include "model/record.h"
#include "support/flat_table.h"
#include "support/lazy.h"

namespace ctf {

class Dict;

enum class BindingKind : uint8_t { object, function, variable };

inline constexpr std::array binding_kinds{BindingKind::object, BindingKind::function,
                                          BindingKind::variable};

struct Binding {
  const char* name;
  TypeId type;
};

class Bindings {
public:
  Bindings(const Dict& dict, BindingKind kind) : dict_(dict), kind_(kind) {}

  /// Whether the file names its entries itself, rather than by their order in the symbol table.
  bool is_indexed() const;
  /// The file's type IDs, of a symbol section.
  Bytes type_words() const;

  /// The file's entries, decoded afresh, and then the added ones.
  std::vector<Binding> read_all() const;

  const std::vector<Binding>& added() const { return added_; }

  /// In GNU's order of iteration: added symbols come first, added variables last.
  size_t size() const { return stored().size() + added_.size(); }
  Binding operator[](size_t index) const {
    const bool added_first = kind_ != BindingKind::variable;
    const std::vector<Binding>& first = added_first ? added_ : stored();
    return index < first.size() ? first[index]
                                : (added_first ? stored() : added_)[index - first.size()];
  }

  /// 0 if absent. The first entry of a name wins.
  TypeId find(const HashedName& name) const { return names().find(name); }
  /// The type in the slot of that symbol, in an unindexed section; else 0.
  TypeId in_slot_of(size_t symbol_index) const;

  /// The name must be new to this table, and outlive it.
  void add(Binding binding);
  /// As add for each, after make_room for them all.
  void add_all(std::vector<Binding> bindings) noexcept;
  void make_room(size_t more);
  /// Keeps only the first `count` that were added.
  void truncate(size_t count) noexcept;
  /// The symbol table reads differently now.
  void forget_symbols();

private:
  struct Decoded {
    std::vector<Binding> entries;
    std::vector<TypeId> by_symbol;
  };

  Bytes name_words() const;
  void decode(Decoded& into) const;
  void match_symbols(Decoded& into) const;
  const Decoded& decoded() const;
  const std::vector<Binding>& stored() const { return decoded().entries; }
  NameMap& names() const;

  const Dict& dict_;
  BindingKind kind_;
  std::vector<Binding> added_;
  Lazy<Decoded> decoded_;
  Lazy<NameMap> names_;
};

} // namespace ctf
