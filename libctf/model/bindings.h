// Names bound to types: data symbols, function symbols and variables.
//
// A stored entry either has a name, or is positional: the Nth entry then belongs to the Nth symbol
// of its kind in the symbol table.
#pragma once

#include "model/stored_form.h"
#include "model/symbol_table.h"
#include "support/flat_table.h"
#include "support/lazy.h"

#include <array>

namespace ctf {

class Dict;

enum class BindingKind : uint8_t { object, function, variable };

inline constexpr std::array binding_kinds{BindingKind::object, BindingKind::function,
                                          BindingKind::variable};

template <class T> struct ByBindingKind : std::array<T, binding_kinds.size()> {
  T& operator[](BindingKind kind) { return this->data()[static_cast<size_t>(kind)]; }
  const T& operator[](BindingKind kind) const { return this->data()[static_cast<size_t>(kind)]; }
};

/// What a symbol table has told of the symbol that an entry describes. The first four can be a
/// global's, and outrank each other in this order.
enum class Linkage : uint8_t {
  strong,
  unknown,
  weak,
  /// The entry's file only refers to it.
  declared,
  /// As declared, but another file gives the symbol another type.
  superseded,
  /// It is either a global or a local of the same name.
  doubtful,
  local,
  /// There is no such symbol: the compiler has done without it, or another has overridden it.
  absent,
};

inline Linkage linkage_of(const ElfSymbol& symbol) {
  if (symbol.is_local())
    return Linkage::local;
  if (symbol.section == SHN_UNDEF)
    return Linkage::declared;
  return symbol.binding == STB_WEAK ? Linkage::weak : Linkage::strong;
}

struct Binding {
  const char* name;
  TypeId type;
  Linkage linkage = Linkage::unknown;
};

/// Borrowed values at even steps, in the host's byte order and at any alignment.
template <class T> class Column {
public:
  Column() = default;
  /// The value at `offset` in each whole row.
  explicit Column(Bytes rows, size_t row_size = sizeof(T), size_t offset = 0)
      : rows_(rows.data()), size_(rows.size() / row_size), row_size_(row_size), offset_(offset) {}

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T operator[](size_t row) const {
    assert(row < size_);
    return load<T>(rows_ + row * row_size_ + offset_);
  }

private:
  const std::byte* rows_ = nullptr;
  size_t size_ = 0;
  uint32_t row_size_ = 0;
  uint32_t offset_ = 0;
};

struct StoredBindings {
  Column<TypeId> types;
  /// One for each type, or none if the entries are positional.
  Column<StringRef> names;
  /// For SymbolTraits::are_numbered, one of each for each type. A symbol is an index, or 0.
  Column<uint32_t> symbols{};
  Column<Linkage> linkages{};
  /// The entries are the dict's annotations instead.
  bool are_annotations = false;
};

class Bindings {
public:
  Bindings(const Dict& dict, BindingKind kind, const StoredBindings& stored)
      : dict_(dict), kind_(kind), stored_(stored) {
    assert(stored.names.empty() || stored.names.size() == stored.types.size());
  }

  const StoredBindings& stored() const { return stored_; }
  /// Also true of a table of symbols that has no stored entries.
  bool is_positional() const {
    return kind_ != BindingKind::variable && stored_.names.empty() && !stored_.are_annotations;
  }

  /// The file's entries, decoded afresh, and then the added ones.
  std::vector<Binding> read_all() const;

  const std::vector<Binding>& added() const { return added_; }

  /// In GNU's order of iteration: added symbols come first, added variables last.
  size_t size() const { return decoded().entries.size() + added_.size(); }
  Binding operator[](size_t position) const {
    const bool added_first = kind_ != BindingKind::variable;
    const std::vector<Binding>& first = added_first ? added_ : decoded().entries;
    return position < first.size()
               ? first[position]
               : (added_first ? decoded().entries : added_)[position - first.size()];
  }

  /// 0 if absent. Of the entries of a name, the first of the best linkage wins.
  TypeId find(const HashedName& name) const { return names().types.find(name); }
  bool has_several(const HashedName& name) const { return names().repeated.find(name); }
  /// The type in the positional or numbered entry of that symbol; else 0.
  TypeId find_by_position(size_t symbol_index) const;
  /// No symbol from this index on has a positional entry.
  size_t positions() const { return decoded().by_symbol.size(); }

  /// What queries have worked out from the symbol table, and from the entries with it. They are
  /// dropped when those change.
  using Memo = Lazy<std::unique_ptr<Attachment>>;
  const Memo& symbol_index() const { return symbol_index_; }
  const Memo& matches() const { return matches_; }
  void forget_matches() { matches_.reset(); }

  /// The name must be new to this table, and outlive it.
  void add(Binding binding);
  /// As add for each, after make_room for them all.
  void add_all(std::vector<Binding> bindings) noexcept;
  void make_room(size_t more) { reserve_for_append(added_, more); }
  /// Keeps only the first `count` that were added.
  void truncate(size_t count) noexcept;
  /// The symbol table reads differently now.
  void forget_symbols();
  /// The dict has been read anew.
  void forget_entries() noexcept;

private:
  struct Decoded {
    std::vector<Binding> entries;
    std::vector<TypeId> by_symbol;
    bool follows_other_table = false;

    void check() const;
  };

  struct Names {
    NameMapTo<TypeId> types;
    NameMapTo<bool> repeated;
  };

  void decode(Decoded& into) const;
  void match_symbols(Decoded& into) const;
  void read_annotations(Decoded& into) const;
  void read_numbered(Decoded& into) const;
  const Decoded& decoded() const;
  Names& names() const;

  const Dict& dict_;
  BindingKind kind_;
  StoredBindings stored_;
  std::vector<Binding> added_;
  /// Below this, an added name may hide a stored one that came to light later.
  size_t added_before_decoding_ = 0;
  Lazy<Decoded> decoded_;
  Lazy<Names> names_;
  Memo symbol_index_;
  Memo matches_;
};

} // namespace ctf
