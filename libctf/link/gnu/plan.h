// What goes into which output dict, and in what order.
#pragma once

#include "link/bindings.h"
#include "link/gnu/numbering.h"

namespace ctf {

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

class Plan final : public BindingHomes {
public:
  explicit Plan(const Link& link);

  Numbering parent;
  std::vector<ChildPlan> children;
  /// In the order in which GNU fills in their members.
  Table<PlannedStruct> structs;

  void place_types();

  ClassId type_of(const InputBinding& binding) const override { return binding.type; }
  bool is_representable(ClassId type) const override {
    return link_.classes[type].is_representable;
  }
  TypeId id_in_parent(uint32_t, ClassId type) const override { return parent.id_of(type); }
  bool shares_child(uint32_t) const override { return false; }
  PlannedBindings& bindings_of_child(Occurrence occurrence) override;

private:
  static constexpr uint32_t no_child = UINT32_MAX;

  /// A class that waits for what its occurrence cites.
  struct Level {
    ClassId type;
    uint32_t occurrence = 0;
    uint32_t next_field = 0;
  };

  bool goes_to_child(const LinkClass& type) const {
    return type.is_conflicted && !link_.options.into_one_dict;
  }
  void make_children();
  void place_class(ClassId id);
  ClassId next_unstarted(Level& level) const;
  void place_copy(const Copy& copy);
  void require_forwards(const Copy& copy);
  void order_structs();
  bool child_holds(uint32_t input, ClassId type) const;

  const Link& link_;
  std::vector<uint32_t> child_of_input_;
  std::vector<bool> started_;
  std::vector<Level> levels_;
  /// The classes in the children of those inputs that are themselves children.
  IntegerMap<uint64_t, bool> held_;
};

} // namespace ctf
