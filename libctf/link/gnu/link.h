// What the passes of a link like GNU's share. link.cc describes the method and runs them.
#pragma once

#include "link/outputs.h"

namespace ctf {

struct LinkClass : TypeClass {
  bool is_conflicted = false;
  /// Where they can differ in effect, all its occurrences in GNU's table order; else the first.
  std::span<Occurrence> occurrences{};

  bool is_cited_by_tag() const { return tag() != 0 && record().name_space() != Namespace::enums; }
};

struct Link {
  Link(std::span<const LinkInput> given, const LinkOptions& options, Dict& output);

  std::span<const LinkInput> given;
  const LinkOptions& options;
  Dict& output;
  /// Its classes have moved to `classes`.
  Classification all;
  std::vector<Input>& inputs = all.inputs;
  Table<LinkClass> classes;
  Buffer occurrence_storage;

  bool is_merged(uint32_t input) const { return input < given.size() && given[input].is_merged; }
  ClassId class_of(Occurrence occurrence) const { return all.class_of(occurrence); }

  /// What the occurrence holds in its ID field number `at`.
  TypeId id_cited(Occurrence occurrence, uint32_t at) const {
    const Record source = inputs[occurrence.input].dict->find(occurrence.id)->record();
    return source.id_in(source.id_fields()[at]);
  }
  /// The class that this occurrence of `type` really points at there, or 0.
  ClassId cited(const LinkClass& type, Occurrence occurrence, uint32_t at) const {
    const Citation citation{type.record().word(type.record().id_fields()[at])};
    return citation.is_by_tag() ? class_of({occurrence.input, id_cited(occurrence, at)})
                                : citation.target();
  }
  /// Calls `visit(at, cited)` for each ID field.
  template <class Visit>
  void for_each_cited(const LinkClass& type, Occurrence occurrence, Visit visit) const {
    for (uint32_t at = 0, count = type.record().id_fields().size(); at < count; ++at)
      visit(at, cited(type, occurrence, at));
  }
};

void find_conflicts(Link& link);
void order_occurrences(Link& link);

} // namespace ctf
