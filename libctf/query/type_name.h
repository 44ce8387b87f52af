#pragma once

#include "model/dict.h"

namespace ctf {

/// Reverses each run of steps that `is_array` picks.
template <class Steps, class IsArray> void reverse_runs(Steps& steps, IsArray is_array) {
  for (auto last = steps.begin(); last != steps.end();) {
    const auto first = std::find_if(last, steps.end(), is_array);
    last = std::find_if_not(first, steps.end(), is_array);
    std::reverse(first, last);
  }
}

/// These queue the message.
Error declarator_too_long(const Dict& dict, TypeId id);
Error name_too_long(const Dict& dict);

/// Appends the type's name as GNU spells it. On failure `out` is as it was.
Status append_type_name(const Dict& dict, TypeId id, Text& out);

} // namespace ctf
