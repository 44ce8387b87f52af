#include "model/facts.h"

#include <algorithm>
#include <tuple>

namespace ctf {
namespace {

auto place_of(const Detail& detail) {
  return std::tuple(detail.type.value, detail.subject, detail.item);
}

} // namespace

const Detail* Facts::find(TypeIndex type, Subject subject, uint32_t item) const {
  const auto wanted = place_of({type, subject, item, 0});
  const auto found = std::ranges::lower_bound(details_, wanted, {}, place_of);
  return found != details_.end() && place_of(*found) == wanted ? &*found : nullptr;
}

std::span<const Detail> Facts::details_of(TypeIndex type) const {
  // clang 14 cannot compile libstdc++'s ranges::equal_range.
  return {std::ranges::lower_bound(details_, type, {}, &Detail::type),
          std::ranges::upper_bound(details_, type, {}, &Detail::type)};
}

void Facts::set_flags(TypeIndex type, uint8_t flags) {
  if (flags == flags_of(type))
    return;
  if (type.value >= flags_.size())
    flags_.resize(size_t{type.value} + 1);
  flags_[type] = flags;
}

void Facts::set(TypeIndex type, Flag flag, bool value) {
  set_flags(type, (flags_of(type) & ~bit_of(flag)) | (value ? bit_of(flag) : 0));
}

void Facts::add(const Detail& detail) {
  assert(details_.empty() || place_of(details_.back()) <= place_of(detail));
  details_.push_back(detail);
}

void Facts::copy(TypeIndex type, const Facts& source, TypeIndex source_type) {
  set_flags(type, source.flags_of(source_type));
  for (const Detail& detail : source.details_of(source_type))
    add({type, detail.subject, detail.item, detail.value});
}

} // namespace ctf
