#pragma once

#include "dedup/output.h"
#include "dedup/type_graph.h"

namespace ctf {

struct PlacedType {
  NodeId id;
  bool is_root;
};

/// `id_of(node)` gives the ID by which the dict refers to a type, and 0 for 0. `extension` has no
/// types yet.
template <class IdOf>
Extension make_extension(const TypeGraph& graph, std::span<const PlacedType> types,
                         size_t earlier_names, IdOf id_of, Extension extension = {}) {
  ExtensionWriter out(extension, earlier_names);
  for (size_t at = 0; at < types.size(); ++at) {
    graph.fetch_ahead(types.subspan(at), &PlacedType::id);
    out.expect(graph[types[at].id].record());
  }
  out.allocate();
  for (size_t next = 0; const auto [id, is_root] : types) {
    graph.fetch_ahead(types.subspan(next++), &PlacedType::id);
    std::byte* to = out.put(*graph[id].key, is_root);
    const IdFields fields = graph[id].record().id_fields();
    for (uint32_t at = 0; at < fields.size(); ++at)
      store<TypeId>(to + fields[at], id_of(graph.target(id, at, fields[at])));
  }
  return extension;
}

} // namespace ctf
