// Arrays of arrays. In a dict whose arrays nest inside out, short[2][3] is stored as 3 of
// short[2]: each run of such arrays has its bounds in reverse.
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

/// Whether the order matters: some array's element is an array of another length.
bool has_uneven_arrays(const Dict& dict);

/// The array that the type's elements are, if the two are stored inside out.
std::optional<Type> inner_array_of(Type array);

/// Appends the levels of an array in the order that C declares them. Each has the innermost
/// element.
Status list_declared_levels(const Dict& dict, Type array, std::vector<Array>& levels);

} // namespace ctf
