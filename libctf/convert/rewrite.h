// Copying a dict's types into a new dict under other IDs.
#pragma once

#include "model/dict.h"

#include <functional>

namespace ctf {

using IdMap = std::function<TypeId(TypeId)>;

struct Rewrite {
  /// The indexes of the types to copy, in their new order.
  std::vector<uint32_t> order;
  IdMap new_id;
  /// Slices become integers, and function types lose their names, as the Sun dialects need.
  bool lowers_to_sun = false;
  /// Types that a Sun dict finds by name become root types, as GNU's dialect needs.
  bool raises_to_gnu = false;
};

/// The result is no child, whatever IDs it holds, and it borrows the source's names.
DictRef rewrite(const Dict& source, const Rewrite& plan);

/// An order for the types in which Sun readers, which find hidden types too, still give each
/// name to its root type: they take the first integer or float, and the last of anything else.
/// It only swaps types, so it is its own inverse.
std::vector<uint32_t> order_for_sun(const Dict& dict);

} // namespace ctf
