#include "model/detail_index.h"

#include "model/dict.h"

namespace ctf {

void DetailIndex::build(const Dict& dict) {
  dict_ = &dict;
  for (const Type type : dict.own_types())
    for (const Detail& detail : type.details()) {
      if (detail.subject != Subject::annotation && detail.subject != Subject::enumerator)
        continue;
      const uint64_t scope = detail.subject == Subject::annotation
                                 ? static_cast<uint32_t>(detail.role)
                                 : first_enum_scope + type.index.value;
      entries_.push_back(
          {scope << 32 | HashedName(dict.strings()[detail.name]).hash, &detail, type.index});
    }
  std::ranges::sort(entries_, {},
                    [](const Entry& entry) { return std::pair(entry.key, entry.detail); });
}

const DetailIndex::Entry* DetailIndex::find(uint32_t scope, const HashedName& name) const {
  const uint64_t key = uint64_t{scope} << 32 | name.hash;
  for (auto entry = std::ranges::lower_bound(entries_, key, {}, &Entry::key);
       entry != entries_.end() && entry->key == key; ++entry)
    if (dict_->strings()[entry->detail->name] == name.text)
      return &*entry;
  return nullptr;
}

} // namespace ctf
