#include "model/member_index.h"

namespace ctf {

uint32_t scan_any_items(Record record, const Strings& strings, std::string_view name) {
  const char first = name.empty() ? '\0' : name.front();
  for (uint32_t at = 0, count = record.vlen(); at < count; ++at) {
    const char* text = strings[record.item_name(at)];
    if (*text == first && std::strncmp(text, name.data(), name.size()) == 0 && !text[name.size()])
      return at;
  }
  return no_position;
}

MemberIndex MemberIndex::build(Record record, const Strings& strings, Arena& arena) {
  const uint32_t count = record.vlen();
  const size_t first = record.head_size();
  const size_t stride = record.item_size();
  size_t unnamed = 0;
  // This pass also starts all the names on their way into the cache.
  for (uint32_t position = 0; position < count; ++position)
    unnamed += *strings[record.name_in(first + position * stride)] == '\0';

  const size_t capacity = std::bit_ceil(size_t{count} * 2);
  const size_t values = record.kind() == Kind::enumeration ? capacity * sizeof(Slot) : 0;
  const auto room = static_cast<uint32_t>(std::bit_ceil(unnamed));
  const size_t size = values + capacity * sizeof(Slot) + sizeof(Unnamed) + room * sizeof(uint32_t);
  assert(values % alignment == 0);
  const void* block = std::memset(arena.allocate(size, alignment), 0, size);
  MemberIndex index;
  index.word_ = (reinterpret_cast<uintptr_t>(block) + values) | std::countr_zero(capacity);
  index.tail().room = room;
  for (uint32_t position = 0; position < count; ++position)
    index.add(record, strings, position);
  return index;
}

bool MemberIndex::try_append(Record record, const Strings& strings) {
  const uint32_t position = record.vlen() - 1;
  const bool is_unnamed = !*strings[record.item_name(position)];
  if (record.vlen() * 2 > capacity() || (is_unnamed && tail().count == tail().room))
    return false;
  add(record, strings, position);
  return true;
}

inline void MemberIndex::add(Record record, const Strings& strings, uint32_t position) {
  const HashedName hashed = strings[record.item_name(position)];
  if (hashed.text.empty())
    tail().positions()[tail().count++] = position;
  Slot& slot = probe(record, strings, hashed);
  if (!slot.used())
    slot = {(hashed.hash & ~uint32_t{CTF_MAX_VLEN}) | (position + 1)};
  if (record.kind() == Kind::enumeration)
    if (Slot& of_value = probe_value(record, record.enumerator(position).value); !of_value.used())
      of_value = {position + 1};
}

MemberIndex::Slot& MemberIndex::probe_value(Record record, int32_t value) const {
  Slot* const values = slots() - capacity();
  for (auto at = static_cast<uint32_t>(hash_integer(static_cast<uint32_t>(value)));; ++at) {
    Slot& slot = values[at & (capacity() - 1)];
    if (!slot.used() || record.enumerator(slot.position()).value == value)
      return slot;
  }
}

/// Items go in the reverse of the order in which they came, so no probe passes over a freed slot.
void MemberIndex::truncate(Record record, const Strings& strings, uint32_t count) {
  for (uint32_t position = record.vlen(); position-- > count;) {
    const auto release = [position](Slot& slot) {
      if (slot.position() == position)
        slot = {};
    };
    const HashedName hashed = strings[record.item_name(position)];
    tail().count -= hashed.text.empty();
    release(probe(record, strings, hashed));
    if (record.kind() == Kind::enumeration)
      release(probe_value(record, record.enumerator(position).value));
  }
}

} // namespace ctf
