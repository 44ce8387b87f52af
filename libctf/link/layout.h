// Which types each output of a link has, and in what order.
#pragma once

#include "dedup/graph_output.h"
#include "link/bindings.h"
#include "link/standings.h"

namespace ctf {

struct ChildLayout {
  /// Null if the child is not needed.
  const char* cu_name = nullptr;
  /// In the order of the whole link.
  std::vector<PlacedType> types;
  PlannedBindings bindings;
};

class Layout final : public BindingHomes {
public:
  Layout(TypeGraph& graph, std::span<const LinkInput> given, const LinkOptions& options,
         const Dict& output);

  const Table<PlacedType>& parent_types() const { return parent_types_; }
  /// 0 if the parent lacks it.
  TypeId parents_id(NodeId id) const { return parents_ids_[id]; }
  /// By the number of their first input.
  const std::vector<ChildLayout>& children() const { return children_; }
  bool has_one_unit() const { return units_.back() == 0; }

  NodeId type_of(const InputBinding& binding) const override {
    return graph_.current(binding.type);
  }
  bool is_representable(NodeId type) const override { return graph_[type].is_representable; }
  TypeId id_in_parent(uint32_t input, NodeId type) const override;
  bool shares_child(uint32_t input) const override { return units_[input] != input; }
  PlannedBindings& bindings_of_child(Occurrence occurrence) override;

private:
  class ChildChooser;

  std::vector<bool> choose_children();
  void add_cited(std::vector<bool>& needed) const;
  void number_parent(const std::vector<bool>& needed);
  TypeId append(NodeId id, bool is_root);
  void require_forward(NodeId rival);
  TypeId existing_holder(ClassId tag) const;

  const TypeGraph& graph_;
  const LinkOptions& options_;
  const Dict& output_;
  std::vector<uint32_t> units_;
  Standings standings_;
  /// Each type's place in the order.
  Table<uint32_t> ranks_;
  std::vector<ChildLayout> children_;
  Table<PlacedType> parent_types_;
  Table<TypeId> parents_ids_;
};

} // namespace ctf
