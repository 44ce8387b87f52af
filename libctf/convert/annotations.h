// The part of a merge that deals with functions, variables and data sections as their files list
// them. Tags need no such work: they are details, and go where their types go.
#pragma once

#include "dedup/classes.h"

namespace ctf {

/// For each input, the merged IDs of its types.
using MergedIds = std::vector<ByIndex<std::span<TypeId>>>;

class MergedAnnotations {
public:
  /// Equal annotations become one, and follow `types` types. Their IDs are entered in `ids`.
  MergedAnnotations(const Classification& all, const MergedIds& ids, size_t types);

  /// Their names are copied to `texts`.
  void append_to(Extension& out, Arena& texts) const;
  void warn_of_losses(MessageQueue& messages) const;

private:
  struct Source {
    uint32_t input;
    TypeIndex index;
  };
  struct Slot {
    uint32_t hash;
    uint32_t ordinal;
    bool used() const { return ordinal != 0; }
  };

  const Dict& dict_of(Source source) const { return *all_.inputs[source.input].dict; }
  DetailList details_of(Source source) const { return dict_of(source).at(source.index).details(); }
  TypeId merged_id(Source citer, TypeId id) const;
  uint32_t hash_of(Source source) const;
  bool are_equal(Source one, Source other) const;
  void add(Source source);

  const Classification& all_;
  const MergedIds& ids_;
  size_t types_;
  Table<Source> distinct_;
  FlatTable<Slot> table_;
  bool drops_unknown_ = false;
};

} // namespace ctf
