// One of the two programs, and what its format could record.
#pragma once

#include "survey/program.h"

namespace ctf::diff {

class Side {
public:
  explicit Side(survey::Selection& selection);

  const survey::Program& program() const { return program_; }
  const Dict& dict() const { return program_.dict(); }
  survey::Selection& selection() const { return program_.selection(); }

  /// Whether the two are of one format.
  bool is_stored_like(const Side& other) const;
  /// A bit-field has lost its typedef, its qualifiers, and any enum without a tag.
  bool has_plain_bit_fields() const { return has_plain_bit_fields_; }
  /// Some producers give each array a single bound.
  bool may_flatten_arrays() const {
    return source().is_annotated() && !has_rows_ && !is_converted();
  }
  bool may_reverse_bounds() const { return dict().traits().arrays.order == ArrayOrder::unknown; }
  /// Some converters and linkers give every enum four bytes.
  bool may_lack_enum_sizes(const Side& other) const;
  /// Of an enumerator beyond an int, a compiler leaves out what a converter makes negative.
  bool may_wrap_enumerators(const Side& other) const {
    return !source().is_annotated() && !is_made_like(other);
  }
  bool has_whole_enumerators() const { return is_converted(); }
  /// It has lost the names of its symbols with its symbol table.
  bool has_nameless_symbols() const;
  const Dict& source() const { return *selection().dicts()[0]; }

  /// Tags are one name space here, and typedefs the other.
  struct Name {
    const char* text;
    bool is_tag;
  };
  std::span<const Name> names() const { return names_; }
  /// By ID.
  std::vector<Type> definitions(bool is_tag, const HashedName& name) const;
  bool defines_tag(const HashedName& name) const { return latest_[true].find(name) != 0; }
  std::span<const Type> enums() const { return enums_; }
  bool is_in_bit_field(Type type) const { return is_sliced_.find(type.id()); }
  bool is_selected(Type type) const { return program_.is_selected(*type.owner); }

  /// For a forward, the only definition that its tag has, if any. Otherwise the type itself.
  std::optional<Type> definition_of(Type type) const;

private:
  struct Definition {
    Type type;
    /// Another of its name, or 0.
    uint32_t next;
  };

  bool is_converted() const { return source().traits().annotated == Annotated::converted; }
  bool is_made_like(const Side& other) const;
  void add(Type type);

  survey::Program program_;
  bool has_plain_bit_fields_ = false;
  bool has_rows_ = false;
  bool has_odd_enum_ = false;
  /// The first is unused.
  Table<Definition> definitions_{Definition{}};
  std::array<NameMap, 2> latest_;
  std::vector<Name> names_;
  std::vector<Type> enums_;
  IntegerMap<TypeId, bool> is_sliced_;
};

/// Without the word that GCC puts before the tag of a va_list's element.
const char* plain_name(Type type);

/// It may be a forward, or an outline has left its members out.
bool is_only_declared(Type type);

} // namespace ctf::diff
