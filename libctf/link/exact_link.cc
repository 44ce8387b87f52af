// The default link. Every reference leads to exactly the type that its source had, and only a real
// difference between definitions sends a type to the children. Where a shared type cites one that
// has lost its name, the parent has a hidden copy of that:
//
//   a.c: struct s { int x; };               parent: int, long, struct out, struct s (forward),
//        struct out { struct s in; };               and hidden, a.c's struct s
//   b.c: struct s { long y; };              a.c:    struct s { int x; }
//                                           b.c:    struct s { long y; }
//
// definitions.h, standings.h and layout.h are the steps. Types keep GNU's order.
#include "link/layout.h"
#include "support/parallel.h"

namespace ctf {
namespace {

/// `own_ids` is all zeros, before and after.
Extension emit_child(const TypeGraph& graph, const Layout& layout, const ChildLayout& child,
                     Table<TypeId>& own_ids) {
  constexpr IdSpace ids = wide_ids.as_child();
  if (child.types.size() > ids.capacity())
    fail(ECTF_FULL);
  for (TypeIndex index; index.value < child.types.size(); ++index.value)
    own_ids[child.types[index.value].id] = ids.id_at(index);
  const auto id_of = [&](NodeId id) { return own_ids[id] ? own_ids[id] : layout.parents_id(id); };
  Extension extension = make_extension(graph, child.types, 0, id_of);
  put_bindings(child.bindings, id_of, extension);
  for (const PlacedType& type : child.types)
    own_ids[type.id] = {};
  return extension;
}

} // namespace

LinkOutputs link_exactly(std::span<const LinkInput> inputs, const LinkOptions& options,
                         Dict& output) {
  TypeGraph graph({inputs.begin(), inputs.end()}, {.reads_variables = !options.omit_variables,
                                                   .output_symbols = options.output_symbols});
  Layout layout(graph, inputs, options, output);

  const auto parents_id = [&](NodeId id) { return layout.parents_id(id); };
  LinkOutputs::Part parent{layout.has_one_unit() ? inputs[0].cu_name : nullptr, {}};
  parent.extension =
      make_extension(graph, layout.parent_types(), output.strings().added_count(), parents_id);
  place_bindings(graph.classification(), options, output, layout);
  put_bindings(layout.parent_bindings, parents_id, parent.extension);

  std::vector<const ChildLayout*> children;
  for (const ChildLayout& child : layout.children())
    if (child.cu_name)
      children.push_back(&child);
  std::vector<LinkOutputs::Part> parts(children.size());
  std::vector<Table<TypeId>> own_ids(graph.workers());
  parallel_for(children.size(), graph.workers(), [&](unsigned worker, size_t at) {
    own_ids[worker].resize(graph.size());
    parts[at] = {children[at]->cu_name, emit_child(graph, layout, *children[at], own_ids[worker])};
  });
  return {{graph.inputs(), graph.release_names()}, std::move(parent), std::move(parts)};
}

} // namespace ctf
