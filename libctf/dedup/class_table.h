// The set of distinct types among many dicts.
#pragma once

#include "model/record.h"
#include "support/arena.h"

#include <atomic>
#include <mutex>

namespace ctf {

/// Numbered from 1, each after all that it cites. The numbers depend on the timing of threads,
/// so no output may depend on them.
using ClassId = uint32_t;

/// How a key refers to a type: by its class, or by the class of a forward to its tag.
/// 0 stands for type 0.
struct Citation {
  uint32_t word;

  static Citation by_content(ClassId id) { return {id << 1}; }
  static Citation by_tag(ClassId tag) { return {tag << 1 | 1}; }
  bool is_by_tag() const { return word & 1; }
  ClassId target() const { return word >> 1; }
};

/// All that makes a type what it is, as bytes that follow this head: its record, with citations
/// for IDs and zeros for names, then the names themselves in the record's order, then any
/// details (detail_key.h).
struct ClassKey {
  ClassId id;
  ClassId tag; ///< For a named struct, union or enum, the class of a forward to it; else 0.
  uint32_t size;

  const std::byte* bytes() const { return reinterpret_cast<const std::byte*>(this + 1); }
  Record record() const { return Record(bytes()); }
  const char* name() const { return reinterpret_cast<const char*>(bytes() + record().length()); }
};

/// Keys are compared whole, so a collision of hashes merges nothing. Any number of threads may
/// use the table, and finding a key takes no lock.
class ClassTable {
public:
  ClassTable() { make_room(0); }

  /// For that many keys. Only when no thread is using the table.
  void make_room(size_t count);

  const ClassKey* find(Bytes key, uint32_t hash) const {
    const Slots& slots = *current_.load(std::memory_order_acquire);
    for (size_t at = hash;; ++at) {
      const Slot& slot = slots[at & (slots.size() - 1)];
      const ClassKey* held = slot.key.load(std::memory_order_acquire);
      if (!held || (slot.hash == hash && slot.size == key.size() &&
                    std::memcmp(held->bytes(), key.data(), key.size()) == 0))
        return held;
    }
  }

  void prefetch(uint32_t hash) const {
    const Slots& slots = *current_.load(std::memory_order_acquire);
    __builtin_prefetch(&slots[hash & (slots.size() - 1)]);
  }

  /// Another thread may have added the key meanwhile, and then that one is returned.
  const ClassKey* insert(Bytes key, uint32_t hash, ClassId tag);

  /// By ID; the first is null. Only when no thread is inserting.
  const std::vector<const ClassKey*>& keys() const { return keys_; }
  /// Frees what only other threads could still be reading.
  void forget_outgrown() { generations_.erase(generations_.begin(), generations_.end() - 1); }
  /// The memory of the keys, which ends the table's use.
  Arena release() { return std::move(arena_); }

private:
  struct Slot {
    std::atomic<const ClassKey*> key;
    uint32_t hash;
    uint32_t size;
  };
  using Slots = Table<Slot>;

  static void place(Slots& slots, const ClassKey* key, uint32_t hash);
  void grow(size_t capacity);

  std::atomic<const Slots*> current_;
  /// Apart, so that inserting does not evict the line that every search reads.
  alignas(64) std::mutex inserting_;
  /// Readers may still be in an outgrown table, so all are kept.
  std::vector<std::unique_ptr<Slots>> generations_;
  std::vector<const ClassKey*> keys_{nullptr};
  Arena arena_;
};

} // namespace ctf
