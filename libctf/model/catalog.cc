#include "model/catalog.h"

#include "model/dict.h"

namespace ctf {
namespace {

TypeId derived_from(Record record) {
  const Kind kind = record.kind();
  if (kind == Kind::array)
    return record.array().element;
  const bool is_derived = kind == Kind::pointer || kind == Kind::function || is_qualifier(kind);
  return is_derived ? record.reference() : TypeId();
}

} // namespace

void Catalog::append(Links& links, TypeId& first, Type type) {
  Link& head = links[first ? type.owner->own(first).index : type.index];
  (first ? links[head.last].next : first) = type.id();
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
  derived_.resize(count);
  for (size_t index = covered_; index < count; covered_.store(++index, std::memory_order_release)) {
    // With room made first, a type is never entered by halves.
    by_name_.reserve(by_name_.size() + 1);
    by_target_.reserve(by_target_.size() + 1);
    const Type type = dict.at(TypeIndex(index));
    if (type.record().name_space() != Namespace::none && *type.name())
      append(named_, by_name_[type.name()], type);
    if (const TypeId target = derived_from(type.record()); target && type.is_listed())
      append(derived_, by_target_[target], type);
  }
}

} // namespace ctf
