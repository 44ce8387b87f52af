// Each compiled file repeats the types of its headers, so a kernel's three million types are some
// hundred thousand that look different. These are the classes. Two types are in one class if their
// records are equal and so is all that they cite, except that a tagged type is cited by its tag:
//
//   a.c: struct s { int x; };  struct s *p;      classes: int, long, struct s { int x; },
//   b.c: struct s { long y; }; struct s *q;               struct s { long y; }, struct s *
//
// Every cycle in C passes through a tag, so classes are found in one sweep, with no fixed point.
// type_graph.h goes on to tell the two pointers apart.
#pragma once

#include "dedup/class_table.h"
#include "query/symbol_match.h"

#include <optional>

namespace ctf {

/// A type as one input sees it. A child's occurrences include the parent's types that it cites
/// by content.
struct Occurrence {
  uint32_t input;
  TypeId id;

  auto operator<=>(const Occurrence&) const = default;
};

struct InputBinding {
  /// Equal names have one address and one number, on which no output may depend.
  const char* name;
  uint32_t name_number;
  TypeId id;
  ClassId type;
  Linkage linkage;
};

/// gcc names a function type after its function, which is no part of the type.
struct FunctionName {
  const char* name;
  ClassId type;
  uint32_t weight;
};

struct SourceDict {
  DictRef dict;
  const char* file;    ///< For messages.
  const char* cu_name; ///< May be null.
};

struct Input : SourceDict {
  std::optional<uint32_t> parent{};
  uint32_t children = 0;
  /// The class of each of its own types; 0 for an annotation that no type cites.
  ByIndex<std::span<ClassId>> classes{};
  ByBindingKind<std::vector<InputBinding>> bindings{};
  /// Its symbols, if a symbol table has told more of them.
  std::optional<std::vector<Claim>> claims{};
  /// The parent's tags that it cites.
  std::vector<ClassId> parent_tags{};

  // These are filled in only for ClassRules::follows_gnu.

  /// Its occurrences by ascending ID, except that each follows what it cites by content.
  Table<TypeId> discovered{};
  std::vector<FunctionName> function_names{};
};

/// What is counted over a class's occurrences. Except for ClassRules::follows_gnu, a child adds to
/// the counts of its parent's types only its own citations of them.
struct Tally {
  uint64_t weight = 0; ///< Occurrences and the citations of them.
  uint32_t count = 0;
  Occurrence first{};
  bool is_root = false;
};

struct TypeClass : Tally {
  const ClassKey* key = nullptr;
  bool cites_by_tag = false;
  bool is_representable = true;

  Record record() const { return key->record(); }
  Kind kind() const { return record().kind(); }
  /// The class of a forward to its tag, which for a forward is itself; 0 if it has no tag.
  ClassId tag() const {
    const bool names_a_tag =
        kind() == Kind::forward && record().name_space() != Namespace::ordinary && *key->name();
    return names_a_tag ? key->id : key->tag;
  }

  /// For an enum: calls `visit` with the name of each enumerator.
  template <class Visit> void for_each_enumerator(Visit visit) const {
    const char* name = key->name();
    for (uint32_t count = record().vlen(); count > 0; --count)
      visit(name += std::strlen(name) + 1);
  }
};

/// Whether the record is how that dict stores an enum which is only declared.
inline bool is_empty_forward(Record record, const Dict& dict) {
  return record.is_empty_enum() && dict.traits().has_empty_forwards;
}

/// A type that its input hides, or only declares, has no claim to its name.
inline bool has_claim(Type type) { return type.acts_as_root() && type.kind() != Kind::forward; }

/// Integer bit-fields of every width bear one name, which none of them claims.
inline bool bears_ordinary_name(const TypeClass& type, std::span<const Input> inputs) {
  return namespace_of(type.kind()) == Namespace::ordinary && *type.key->name() &&
         !(type.record().is_bit_field() &&
           inputs[type.first.input].dict->traits().has_integer_bit_fields);
}

/// The symbol table of the file that will hold the result, and where to say what it puts in doubt.
struct OutputSymbols {
  SymbolTable table;
  MessageQueue& messages;
};

struct ClassRules {
  /// Enums are cited by content, and what GNU's order depends on is kept.
  bool follows_gnu = false;
  bool reads_variables = true;
  bool reads_symbols = true;
  /// The details of annotated dicts are part of what a type is.
  bool compares_details = false;
  /// Where a dict's traits allow it, an empty enum is a forward.
  bool reads_empty_forwards = false;
  /// The claims of an input include those of its variables.
  bool claims_variables = false;
  /// If set, it tells which entries describe real symbols.
  const OutputSymbols* output_symbols = nullptr;
};

struct Classification {
  /// The parent of a source becomes an input too, after all the sources, if it is not one of them.
  Classification(std::vector<SourceDict> sources, const ClassRules& rules);

  ClassTable table;
  /// Its keys are the names of variables and symbols, each with its NUL.
  ClassTable names;
  unsigned workers = 1;
  std::vector<Input> inputs;
  /// By ClassId. A class with no occurrence is only a tag.
  Table<TypeClass> classes;
  /// What the inputs' `classes` lie in, one after another.
  Buffer class_storage;

  /// One more than the highest number of a name.
  size_t name_count() const { return names.keys().size(); }
  /// 0 if no input binds that name.
  uint32_t number_of_name(const char* name) const;
  /// What the names of types and bindings lie in. This ends the use of the tables.
  std::shared_ptr<const void> release_names() {
    return std::make_shared<std::pair<Arena, Arena>>(table.release(), names.release());
  }

  /// The input that owns a type which input `number` can see.
  uint32_t owner_of(uint32_t number, Type type) const {
    return type.owner == inputs[number].dict.get() ? number : *inputs[number].parent;
  }
  /// The occurrence must exist.
  ClassId class_of(Occurrence occurrence) const {
    const Type type = *inputs[occurrence.input].dict->find(occurrence.id);
    return inputs[owner_of(occurrence.input, type)].classes[type.index];
  }
  /// Reads afresh the classes of the bindings for whose class `is_stale` holds.
  template <class Test> void update_bindings(Test is_stale) {
    for (uint32_t number = 0; number < inputs.size(); ++number)
      for (std::vector<InputBinding>& bindings : inputs[number].bindings)
        for (InputBinding& binding : bindings)
          if (is_stale(binding.type))
            binding.type = class_of({number, binding.id});
  }
  /// Orders classes by their first occurrences. Those first seen in a child come last.
  uint64_t turn_of(const Tally& type) const {
    const uint64_t is_late = inputs[type.first.input].dict->is_child();
    return is_late << 63 | uint64_t{type.first.input} << 32 | type.first.id.value;
  }
};

} // namespace ctf
