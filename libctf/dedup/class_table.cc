#include "dedup/class_table.h"

#include "support/result.h"

namespace ctf {

ClassTable::ClassTable() {
  constexpr size_t first_capacity = 256;
  current_ = generations_.emplace_back(std::make_unique<Slots>(first_capacity)).get();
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

void ClassTable::grow() {
  const Slots& old = *generations_.back();
  auto slots = std::make_unique<Slots>(old.size() * 2);
  for (const Slot& slot : old)
    if (const ClassKey* key = slot.key.load(std::memory_order_relaxed))
      place(*slots, key, slot.hash);
  current_.store(generations_.emplace_back(std::move(slots)).get(), std::memory_order_release);
}

const ClassKey* ClassTable::insert(Bytes key, uint32_t hash, ClassId tag) {
  const std::lock_guard lock(inserting_);
  if (const ClassKey* held = find(key, hash))
    return held;
  if (keys_.size() >= CTF_MAX_PTYPE || key.size() > UINT32_MAX)
    fail(ECTF_FULL);
  if (keys_.size() * 2 > generations_.back()->size())
    grow();

  std::byte* memory = arena_.allocate(sizeof(ClassKey) + key.size(), alignof(ClassKey));
  const auto* added = new (memory)
      ClassKey{static_cast<ClassId>(keys_.size()), tag, static_cast<uint32_t>(key.size())};
  std::memcpy(memory + sizeof(ClassKey), key.data(), key.size());
  keys_.push_back(added);
  place(*generations_.back(), added, hash);
  return added;
}

} // namespace ctf
