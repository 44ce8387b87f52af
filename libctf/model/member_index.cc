#include "model/member_index.h"

namespace ctf {

MemberIndex::Owner MemberIndex::build(Record record, const Strings& strings) {
  const uint32_t count = record.vlen();
  size_t unnamed = 0;
  // This pass also starts all the names on their way into the cache.
  for (uint32_t position = 0; position < count; ++position)
    unnamed += *strings[name_at(record, position)] == '\0';

  const size_t capacity = std::bit_ceil(size_t{count} * 2);
  Owner index(static_cast<MemberIndex*>(
      std::calloc(1, sizeof(MemberIndex) + capacity * sizeof(Slot) + unnamed * sizeof(uint32_t))));
  if (!index)
    throw std::bad_alloc();
  index->mask_ = capacity - 1;
  for (uint32_t position = 0; position < count; ++position)
    index->add(strings, name_at(record, position), position);
  return index;
}

void MemberIndex::add(const Strings& strings, StringRef name, uint32_t position) {
  const HashedName hashed = strings[name];
  if (hashed.text.empty())
    unnamed_positions()[unnamed_count_++] = position;
  Slot& slot = slots()[probe(strings, hashed)];
  if (!slot.used())
    slot = {name, (hashed.hash & ~uint32_t{CTF_MAX_VLEN}) | (position + 1)};
}

} // namespace ctf
