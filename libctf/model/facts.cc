#include "model/facts.h"

namespace ctf {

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

const Details& Facts::details() const {
  if (!deferred_)
    return details_;
  return deferred_->decoded.get([this](Details& into) { deferred_->decode(into); });
}

void Facts::copy(TypeIndex type, const Facts& source, TypeIndex source_type) {
  copy_flags(type, source, source_type);
  for (const Detail& detail : source.details().of(source_type))
    add(type, detail);
}

} // namespace ctf
