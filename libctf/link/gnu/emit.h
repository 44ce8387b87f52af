// Turning the plan into records.
#pragma once

#include "link/gnu/plan.h"

namespace ctf {

/// All that a link adds to one dict. Type names point into the keys of the classes.
struct Output {
  Extension extension;
  /// For a child, the ID that each of its planned copies got.
  std::vector<TypeId> ids;
};

struct Outputs {
  Output parent;
  std::vector<Output> children;
};

Outputs emit(const Link& link, const Plan& plan);

/// Grows each struct to hold its members as GNU measures them, which is not always rightly.
void apply_gnu_sizes(const Link& link, const Plan& plan, Outputs& outputs);

} // namespace ctf
