#pragma once

#include "link/outputs.h"

namespace ctf {

/// Where a policy has put the types, as far as variables and symbols care.
class BindingHomes {
public:
  PlannedBindings parent_bindings;

  virtual ClassId type_of(const InputBinding& binding) const = 0;
  virtual bool is_representable(ClassId type) const = 0;
  /// 0 if the input's use of the type belongs in its child.
  virtual TypeId id_in_parent(uint32_t input, ClassId type) const = 0;
  /// Whether the input has the same child as the one before it.
  virtual bool shares_child(uint32_t input) const = 0;
  /// Those of the input's child, which is made now if need be and can then refer to that type.
  virtual PlannedBindings& bindings_of_child(Occurrence occurrence) = 0;

protected:
  ~BindingHomes() = default;
};

/// Sends each variable and symbol to the parent or to its input's child.
void place_bindings(const Classification& all, const LinkOptions& options, Dict& output,
                    BindingHomes& homes);

} // namespace ctf
