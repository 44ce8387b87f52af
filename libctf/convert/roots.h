#pragma once

#include "dedup/graph_output.h"

namespace ctf {

/// Of the root types of one name, only the definition that most inputs have stays root.
void choose_roots(const TypeGraph& graph, std::span<PlacedType> types);

} // namespace ctf
