#include "model/catalog.h"

#include "model/dict.h"

namespace ctf {
namespace {

TypeId derived_from(Record record) {
  const Kind kind = record.kind();
  if (kind == Kind::array)
    return record.array().cta_contents;
  return kind == Kind::pointer || kind == Kind::function || is_qualifier(kind) ? record.reference()
                                                                               : 0;
}

} // namespace

void Catalog::append(Table<Link>& links, uint32_t& first, uint32_t ordinal) {
  if (first == 0)
    first = ordinal;
  else
    links[links[first - 1].last - 1].next = ordinal;
  links[first - 1].last = ordinal;
}

void Catalog::catch_up(const Dict& dict) {
  const size_t count = dict.records.size();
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
    const Type type = dict.at(index);
    if (type.record().name_space() != Namespace::none && *type.name())
      append(named_, by_name_[type.name()], index + 1);
    if (const TypeId target = derived_from(type.record()); target != 0 && type.is_listed())
      append(derived_, by_target_[target], index + 1);
  }
}

} // namespace ctf
