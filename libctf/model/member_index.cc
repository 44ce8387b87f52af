#include "model/member_index.h"

namespace ctf {

MemberIndex MemberIndex::build(Record record, const Strings& strings, Arena& arena) {
  const uint32_t count = record.vlen();
  const size_t first = record.head_size();
  const size_t stride = record.item_size();
  size_t unnamed = 0;
  // This pass also starts all the names on their way into the cache.
  for (uint32_t position = 0; position < count; ++position)
    unnamed += *strings[record.name_in(first + position * stride)] == '\0';

  const size_t capacity = std::bit_ceil(size_t{count} * 2);
  const size_t size = capacity * sizeof(Slot) + (1 + std::bit_ceil(unnamed)) * sizeof(uint32_t);
  MemberIndex index;
  index.word_ = reinterpret_cast<uintptr_t>(std::memset(arena.allocate(size, alignment), 0, size)) |
                std::countr_zero(capacity);
  for (uint32_t position = 0; position < count; ++position)
    index.add(record.name_in(first + position * stride), strings, position);
  return index;
}

bool MemberIndex::try_append(Record record, const Strings& strings) {
  const uint32_t position = record.vlen() - 1;
  const bool is_unnamed = !*strings[record.item_name(position)];
  if (record.vlen() * 2 > capacity() || (is_unnamed && std::has_single_bit(*tail())))
    return false;
  add(record.item_name(position), strings, position);
  return true;
}

inline void MemberIndex::add(StringRef name, const Strings& strings, uint32_t position) {
  const HashedName hashed = strings[name];
  if (hashed.text.empty())
    tail()[++*tail()] = position;
  Slot& slot = probe(strings, hashed);
  if (!slot.used())
    slot = {name, (hashed.hash & ~uint32_t{CTF_MAX_VLEN}) | (position + 1)};
}

} // namespace ctf
