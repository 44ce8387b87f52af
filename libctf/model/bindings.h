// Names bound to types: data symbols, function symbols and variables.
//
// A stored entry either has a name, or is positional: the Nth entry then belongs to the Nth symbol
// of its kind in the symbol table.
#pragma once

#include "model/ids.h"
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

struct Binding {
  const char* name;
  TypeId type;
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
};

class Bindings {
public:
  Bindings(const Dict& dict, BindingKind kind, const StoredBindings& stored)
      : dict_(dict), kind_(kind), stored_(stored) {
    assert(stored.names.empty() || stored.names.size() == stored.types.size());
  }

  const StoredBindings& stored() const { return stored_; }
  /// Also true of a table of symbols that has no stored entries.
  bool is_positional() const { return kind_ != BindingKind::variable && stored_.names.empty(); }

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

  /// 0 if absent. The first entry of a name wins.
  TypeId find(const HashedName& name) const { return names().find(name); }
  /// The type in the positional entry of that symbol; else 0.
  TypeId find_by_position(size_t symbol_index) const;

  /// The name must be new to this table, and outlive it.
  void add(Binding binding);
  /// As add for each, after make_room for them all.
  void add_all(std::vector<Binding> bindings) noexcept;
  void make_room(size_t more) { reserve_for_append(added_, more); }
  /// Keeps only the first `count` that were added.
  void truncate(size_t count) noexcept;
  /// The symbol table reads differently now.
  void forget_symbols();

private:
  struct Decoded {
    std::vector<Binding> entries;
    std::vector<TypeId> by_symbol;
  };

  void decode(Decoded& into) const;
  void match_symbols(Decoded& into) const;
  const Decoded& decoded() const;
  NameMapTo<TypeId>& names() const;

  const Dict& dict_;
  BindingKind kind_;
  StoredBindings stored_;
  std::vector<Binding> added_;
  /// Below this, an added name may hide a stored one that came to light later.
  size_t added_before_decoding_ = 0;
  Lazy<Decoded> decoded_;
  Lazy<NameMapTo<TypeId>> names_;
};

} // namespace ctf
