// Which types have a claim to a name in the parent, and which belong to one child.
#pragma once

#include "dedup/type_graph.h"
#include "link/deduplicate.h"

namespace ctf {

enum class Standing : uint8_t {
  /// The parent has it if anything needs it, and it is root if it was so in any input.
  shared,
  /// It bears the name for its variants, so the parent has it as a root.
  leader,
  /// Another bears its name, so the parent has it hidden.
  follower,

  // A child has these. The parent has them only for types that cite them.

  /// It has lost its name to another definition. It is hidden in the parent.
  rival,
  /// Only one child's inputs use it, and the link shares only what is duplicated.
  single,
  /// It has no name, and depends on a rival.
  dependent,
};

constexpr bool goes_to_children(Standing standing) { return standing >= Standing::rival; }

/// A pointer to a struct or union is shared whoever has the struct, as in GNU's links.
inline bool depends_on(const TypeClass& citer, const TypeClass& cited) {
  return citer.kind() != Kind::pointer || !has_members(cited.kind()) || cited.tag() == 0;
}

struct Standings {
  /// By NodeId.
  Table<Standing> of;
  /// As TypeGraph::in_order, except that a forward or a pointer may come twice.
  Table<NodeId> order;
};

/// `units` gives each input the number of the first input of its child.
Standings find_standings(TypeGraph& graph, std::span<const uint32_t> units,
                         const LinkOptions& options);

} // namespace ctf
