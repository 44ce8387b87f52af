#pragma once

#include "survey/selection.h"

#include <functional>

namespace ctf::search {

using ItemVisitor = std::function<int(const ctf_ext_item_t&)>;

/// Visits by name. Stops at the first nonzero answer, and returns it.
int find_items(survey::Selection& selection, const ctf_ext_query_t& query,
               const ItemVisitor& visit);

} // namespace ctf::search
