#include "model/details.h"

#include <algorithm>

namespace ctf {
namespace {

// clang 14 cannot compile libstdc++'s ranges::equal_range.
template <class Key> DetailList having(DetailList list, Key Detail::*field, Key wanted) {
  const Detail* end = list.data() + list.size();
  return {std::ranges::lower_bound(list.data(), end, wanted, {}, field),
          std::ranges::upper_bound(list.data(), end, wanted, {}, field)};
}

} // namespace

DetailList DetailList::about(Subject subject) const {
  return having(*this, &Detail::subject, subject);
}

DetailList DetailList::about(Subject subject, uint32_t item) const {
  return having(about(subject), &Detail::item, item);
}

} // namespace ctf
