#include "dedup/class_table.h"

#include "support/result.h"

namespace ctf {

void ClassTable::make_room(size_t count) {
  constexpr size_t least = 128;
  keys_.reserve(count);
  grow(2 * std::bit_ceil(std::max({count, keys_.size(), least})));
}

void ClassTable::place(Slots& slots, const ClassKey* key, uint32_t hash) {
  size_t at = hash;
  while (slots[at & (slots.size() - 1)].key.load(std::memory_order_relaxed))
    ++at;
  Slot& slot = slots[at & (slots.size() - 1)];
  slot.hash = hash;
  slot.size = key->size;
  slot.key.store(key, std::memory_order_release);
}

void ClassTable::grow(size_t capacity) {
  auto slots = std::make_unique<Slots>(capacity);
  if (!generations_.empty())
    for (const Slot& slot : *generations_.back())
      if (const ClassKey* key = slot.key.load(std::memory_order_relaxed))
        place(*slots, key, slot.hash);
  current_.store(generations_.emplace_back(std::move(slots)).get(), std::memory_order_release);
}

const ClassKey* ClassTable::insert(Bytes key, uint32_t hash, ClassId tag) {
  // Where most types are new, threads meet here all the time, and for less than a sleep costs.
  std::unique_lock lock(inserting_, std::defer_lock);
  for (unsigned tries_left = 200; !lock.try_lock(); --tries_left)
    if (tries_left == 0) {
      lock.lock();
      break;
    }
  if (const ClassKey* held = find(key, hash))
    return held;
  if (keys_.size() >= CTF_MAX_PTYPE || key.size() > UINT32_MAX)
    fail(ECTF_FULL);
  if (keys_.size() * 2 > generations_.back()->size())
    grow(2 * generations_.back()->size());

  std::byte* memory = arena_.allocate(sizeof(ClassKey) + key.size(), alignof(ClassKey));
  const auto* added = new (memory)
      ClassKey{static_cast<ClassId>(keys_.size()), tag, static_cast<uint32_t>(key.size())};
  std::memcpy(memory + sizeof(ClassKey), key.data(), key.size());
  keys_.push_back(added);
  place(*generations_.back(), added, hash);
  return added;
}

} // namespace ctf
