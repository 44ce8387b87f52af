#include "model/catalog.h"

#include "model/dict.h"

namespace ctf {

void Catalog::append(TypeId& first, Type type) {
  Link& head = named_[first ? type.owner->own(first).index : type.index];
  (first ? named_[head.last].next : first) = type.id();
  head.last = type.index;
}

void Catalog::catch_up(const Dict& dict) {
  const size_t count = dict.types().size();
  if (covered_.load(std::memory_order_acquire) == count)
    return;
  const std::lock_guard lock(catching_up_);
  if (covered_ == count)
    return;
  named_.resize(count);
  for (size_t index = covered_; index < count; covered_.store(++index, std::memory_order_release)) {
    // With room made first, a type is never entered by halves.
    by_name_.reserve(by_name_.size() + 1);
    const Type type = dict.at(TypeIndex(index));
    if (type.record().name_space() != Namespace::none && *type.name())
      append(by_name_[type.name()], type);
  }
}

} // namespace ctf
