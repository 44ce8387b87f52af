// Variants of a type that differ only in the structs behind their pointers are one definition, and
// keep its place in the parent. Symbols lead to the variants. The name leads to what they have in
// common, which points to a forward where they part:
//
//   a.c: struct s { int x; };  struct h { struct s *p; };     struct h { struct s *p; }, three
//   b.c: struct s { long y; }; struct h { struct s *p; };     times: to each s, and to a forward
#pragma once

#include "dedup/type_graph.h"

namespace ctf {

class Definitions {
public:
  /// Adds the common types to the graph.
  explicit Definitions(TypeGraph& graph);

  /// The type that is to bear the name of this one, which mostly is itself.
  NodeId leader_of(NodeId id) const {
    const uint32_t variant = id - graph_.first_variant();
    return variant < leaders_.size() ? graph_.current(leaders_[variant]) : id;
  }

private:
  const TypeGraph& graph_;
  Table<NodeId> leaders_;
};

} // namespace ctf
