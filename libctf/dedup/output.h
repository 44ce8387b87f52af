// Turning classes back into the records of a dict.
#pragma once

#include "dedup/classes.h"

namespace ctf {

struct PlannedBinding {
  const char* name;
  ClassId type;
  Linkage linkage = Linkage::unknown;
};
using PlannedBindings = ByBindingKind<std::vector<PlannedBinding>>;

/// Fills an extension in two passes, so that it is allocated at once: first `expect` each type and
/// call `allocate`, then `put` each. Names stay where the classification has them.
class ExtensionWriter {
public:
  /// Names are numbered after `earlier_names` others.
  ExtensionWriter(Extension& out, size_t earlier_names)
      : out_(out), earlier_names_(earlier_names) {}

  void expect(Record key) {
    ++records_;
    bytes_ += key.length();
    names_ += 1 + (is_tagged(key.kind()) ? key.vlen() : 0);
  }
  void allocate();

  /// Returns the record, whose IDs are for the caller to fill in.
  std::byte* put(const ClassKey& key, bool is_root);

private:
  Extension& out_;
  size_t earlier_names_;
  size_t records_ = 0;
  size_t bytes_ = 0;
  size_t names_ = 0;
  std::byte* next_ = nullptr;
};

template <class IdOf>
void put_bindings(const PlannedBindings& planned, IdOf id_of, Extension& out) {
  for (const BindingKind kind : binding_kinds) {
    out.bindings[kind].reserve(planned[kind].size());
    for (const auto& [name, type, linkage] : planned[kind])
      out.bindings[kind].push_back({name, id_of(type), linkage});
  }
}

/// Gives dicts their extensions, the memory of their names, and what holds for all the inputs.
class OutputFiller {
public:
  OutputFiller(std::span<const Input> inputs, std::shared_ptr<const void> names);

  /// A failure changes nothing. A null name keeps the dict's own.
  void fill(Dict& dict, Extension extension, const char* cu_name, const ArrayTraits& arrays) const;

private:
  Provenance provenance_;
  std::shared_ptr<const void> names_owner_;
};

} // namespace ctf
