#pragma once

#include "survey/selection.h"

#include <functional>

namespace ctf::diff {

using CauseVisitor = std::function<int(const ctf_ext_cause_t&)>;

/// Stops at the first nonzero answer, and returns it.
int find_causes(survey::Selection& before, survey::Selection& after,
                const ctf_ext_diff_options_t& options, const CauseVisitor& visit);

} // namespace ctf::diff
