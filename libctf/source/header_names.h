// A header has one scope, so each of its tags, typedefs, enumerators and symbols needs a name that
// no other has. The first to ask keeps its own, and its twins get ___2, ___3 and so on.
#pragma once

#include "source/identifiers.h"
#include "survey/program.h"

namespace ctf::source {

/// A program's structs, unions, enums, forwards and typedefs. A child's come first.
struct Census {
  explicit Census(const survey::Program& program);

  Table<Type> types;
  /// About how many names of each sort they have.
  size_t tags = 0;
  size_t ordinary = 0;
  size_t members = 0;
};

class HeaderNames {
public:
  HeaderNames(const survey::Program& program, Identifiers& identifiers)
      : program_(program), identifiers_(identifiers) {}

  /// Names every type of the program. Symbols that are named before this win against them.
  void name_types(const Census& census);

  /// The type whose tag a forward shares, or else the type itself.
  Type meaning_of(Type type) const;
  /// Null if it has none.
  const char* of(Type type) const { return of_types_[program_.number_of(type)]; }
  const char* of_enumerator(Type type, uint32_t at) const {
    return of_enumerators_[first_enumerators_.find(type.id()) + at];
  }

  /// Each gives a name that is new, and like the wanted one.
  const char* new_tag(const char* wanted) { return claim(tags_, wanted); }
  const char* new_ordinary(const char* wanted) { return claim(ordinary_, wanted); }
  const char* anonymous() { return identifiers_.numbered(anonymous_stem, ++anonymous_count_); }

private:
  struct TagUse {
    TypeId definition{};
    uint32_t definitions = 0;
    TypeId forward{};
  };
  struct Twin {
    NameMap* space;
    const char* wanted;
    /// Where its name goes.
    Table<const char*>* names;
    size_t position;
  };

  const char* claim(NameMap& space, const char* wanted);
  void ask(NameMap& space, const char* wanted, Table<const char*>& names, size_t position);
  void name_definition(Type type);
  void name_forward(Type type);

  const survey::Program& program_;
  Identifiers& identifiers_;
  /// How many have asked for each name.
  NameMap tags_;
  NameMap ordinary_;
  std::array<NameMapTo<TagUse>, 3> tag_uses_;
  IntegerMap<TypeId, TypeId> meanings_;
  Table<const char*> of_types_;
  Table<const char*> of_enumerators_;
  IntegerMap<TypeId, size_t> first_enumerators_;
  std::vector<Twin> twins_;
  uint64_t anonymous_count_ = 0;
};

} // namespace ctf::source
