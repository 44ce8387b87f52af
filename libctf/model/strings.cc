#include "model/strings.h"

#include "support/result.h"

namespace ctf {

Strings Strings::borrowed() const {
  Strings copy(stored_, external_);
  copy.added_ = added_;
  return copy;
}

StringRef Strings::intern(const char* text) {
  if (!text || !*text)
    return {};
  HashedName name = text;
  if (const StringRef known = interned_.find(name))
    return known;
  const StringRef ref = added_ref(added_.size());
  if (ref.value <= stored_.size())
    fail(ECTF_FULL);
  name.text = {copies_.keep(name.text), name.text.size()};
  added_.push_back(name.text.data());
  return interned_[name] = ref;
}

} // namespace ctf
