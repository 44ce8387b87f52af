// What the passes of a link share. deduplicate.cc describes the method and runs them.
#pragma once

#include "link/class_table.h"
#include "link/deduplicate.h"

#include <optional>

namespace ctf {

/// A type as one input sees it. A child's occurrences include the parent's types that it cites
/// by content.
struct Occurrence {
  uint32_t input;
  TypeId id;
};

struct InputBinding {
  HashedName name;
  TypeId type;
};

/// gcc names a function type after its function. That is no part of the type, but it competes.
struct FunctionName {
  const char* name;
  ClassId type;
  uint32_t weight;
};

struct Input : LinkInput {
  std::optional<uint32_t> parent{};
  /// The class of each of its own types.
  ByIndex<std::span<ClassId>> classes{};
  /// Its occurrences by ascending ID, except that each follows what it cites by content.
  /// order_occurrences frees them.
  Table<TypeId> discovered{};
  /// The parent's tags that it cites.
  std::vector<ClassId> parent_tags{};
  std::vector<FunctionName> function_names{};
  ByBindingKind<std::vector<InputBinding>> bindings{};
};

/// What is counted over a class's occurrences.
struct Tally {
  uint64_t weight = 0; ///< Occurrences and the citations of them.
  uint32_t count = 0;
  Occurrence first{};
  bool is_root = false;
};

struct TypeClass : Tally {
  const ClassKey* key = nullptr;
  bool is_conflicted = false;
  bool cites_by_tag = false;
  bool is_representable = true;
  /// Where they can differ in effect, all its occurrences in GNU's table order; else the first.
  std::span<Occurrence> occurrences;

  Record record() const { return key->record(); }
  /// The class of a forward to its tag, which for a forward is itself; 0 if it has no tag.
  ClassId tag() const {
    const bool names_a_tag = record().kind() == Kind::forward &&
                             record().name_space() != Namespace::ordinary && *key->name();
    return names_a_tag ? key->id : key->tag;
  }
  bool is_cited_by_tag() const { return tag() != 0 && record().name_space() != Namespace::enums; }

  /// For an enum: calls `visit` with the name of each enumerator.
  template <class Visit> void for_each_enumerator(Visit visit) const {
    const char* name = key->name();
    for (uint32_t count = record().vlen(); count > 0; --count)
      visit(name += std::strlen(name) + 1);
  }
};

struct Link {
  Link(const LinkOptions& options, Dict& output) : options(options), output(output) {}

  ClassTable table;
  const LinkOptions& options;
  Dict& output;
  unsigned workers = 1;
  std::vector<Input> inputs;
  /// By ClassId. A class with no occurrence is only a tag.
  Table<TypeClass> classes;
  Buffer class_storage;
  Buffer occurrence_storage;

  /// The occurrence must exist.
  ClassId class_of(Occurrence occurrence) const {
    const Input& input = inputs[occurrence.input];
    const Type type = *input.dict->find(occurrence.id);
    return (type.owner == input.dict.get() ? input : inputs[*input.parent]).classes[type.index];
  }

  /// Calls `visit(field, id, cited)` for each citation in the key of `type`, with the class that
  /// this occurrence really points at, or 0. `id()` gives that type's ID in the input.
  template <class Visit>
  void for_each_cited(const TypeClass& type, Occurrence occurrence, Visit visit) const {
    const Record key = type.record();
    const IdFields fields = key.id_fields();
    for (uint32_t at = 0; at < fields.size(); ++at) {
      const auto id = [&] {
        const Record source = inputs[occurrence.input].dict->find(occurrence.id)->record();
        return source.id_in(source.id_fields()[at]);
      };
      const Citation citation{key.word(fields[at])};
      visit(fields[at], id,
            citation.is_by_tag() ? class_of({occurrence.input, id()}) : citation.target());
    }
  }
};

/// Fills in the classes, and what each input has to say about them.
void classify(Link& link);
void find_conflicts(Link& link);
void order_occurrences(Link& link);

} // namespace ctf
