// What goes into which output dict, and in what order.
#pragma once

#include "link/numbering.h"

namespace ctf {

struct PlannedBinding {
  const char* name;
  ClassId type;
};
using PlannedBindings = ByBindingKind<std::vector<PlannedBinding>>;

/// A child's IDs affect no other dict, so they are left for the threads that emit the children.
struct ChildPlan {
  const char* cu_name; ///< Also its name in the archive, once made unique.
  std::vector<Copy> copies{};
  PlannedBindings bindings{};
};

/// A struct or union of the output.
struct PlannedStruct {
  static constexpr uint32_t in_parent = UINT32_MAX;

  Copy copy;
  uint32_t child;
  TypeId id_in_parent;
  uint32_t place_in_child; ///< Among the child's copies.
};

class Plan {
public:
  explicit Plan(const Link& link);

  Numbering parent;
  PlannedBindings parent_bindings;
  std::vector<ChildPlan> children;
  /// In the order in which GNU fills in their members.
  Table<PlannedStruct> structs;

  void place_types();

  /// The input's child, made now if need be, with a copy of that type if it is conflicted.
  ChildPlan& child_with(Occurrence occurrence);

private:
  static constexpr uint32_t no_child = UINT32_MAX;

  bool goes_to_child(const TypeClass& type) const {
    return type.is_conflicted && !link_.options.into_one_dict;
  }
  void make_children();
  void place_class(ClassId id, unsigned depth);
  void place_copy(const Copy& copy);
  void require_forwards(const Copy& copy);
  void order_structs();
  bool child_holds(uint32_t input, ClassId type) const;

  const Link& link_;
  std::vector<uint32_t> child_of_input_;
  std::vector<bool> started_;
  /// The classes in the children of those inputs that are themselves children.
  IntegerMap<uint64_t, bool> held_;
};

/// Sends each variable and symbol to the parent or to its input's child.
void place_bindings(const Link& link, Plan& plan);

} // namespace ctf
