#include "convert/roots.h"

namespace ctf {
namespace {

class RootChooser {
public:
  explicit RootChooser(const TypeGraph& graph)
      : graph_(graph), tag_holders_(graph.size()), is_contested_(graph.size()) {}

  void choose(std::span<PlacedType> types) {
    for (size_t next = 0; const auto [id, is_root] : types) {
      graph_.fetch_ahead(types.subspan(next++), &PlacedType::id);
      if (NodeId* holder = is_root ? holder_of_name(id) : nullptr) {
        if (*holder != 0)
          is_contested_[*holder] = is_contested_[id] = true;
        else
          *holder = id;
      }
    }
    count_users();
    for (const PlacedType& type : types)
      if (is_contested_[type.id])
        if (NodeId& holder = *holder_of_name(type.id); merit_of(type.id) > merit_of(holder))
          holder = type.id;
    for (PlacedType& type : types)
      if (is_contested_[type.id])
        type.is_root = *holder_of_name(type.id) == type.id;
  }

private:
  struct Users {
    uint32_t count;
    const Input* last;
  };

  /// Null if the type claims no name.
  NodeId* holder_of_name(NodeId id) {
    const TypeClass& type = graph_[id];
    if (type.tag() != 0)
      return &tag_holders_[type.tag()];
    return bears_ordinary_name(type, graph_.inputs()) ? &name_holders_[type.key->name()] : nullptr;
  }

  /// A forward or an outline has no users, so any definition beats it. A parent outweighs its own
  /// children.
  void count_users() {
    for (const Input& input : graph_.inputs())
      for (const Type type : input.dict->own_types())
        if (const NodeId id = graph_.node_at(input, type.index);
            is_contested_[id] && has_claim(type) && !is_empty_forward(type.record(), *input.dict) &&
            !input.dict->traits().is_outline) {
          Users& users = users_[id];
          users = {users.count + (users.last != &input ? 1 + input.children : 0), &input};
        }
  }

  std::pair<uint32_t, uint64_t> merit_of(NodeId id) const {
    return {users_.find(id).count, graph_[id].kind() == Kind::forward ? 0 : graph_[id].weight + 1};
  }

  const TypeGraph& graph_;
  Table<NodeId> tag_holders_;
  NameMapTo<NodeId> name_holders_;
  std::vector<bool> is_contested_;
  IntegerMap<NodeId, Users> users_;
};

} // namespace

void choose_roots(const TypeGraph& graph, std::span<PlacedType> types) {
  RootChooser(graph).choose(types);
}

} // namespace ctf
