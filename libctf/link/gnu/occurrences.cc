// GNU outputs a shared class from its first occurrence in table order, and a conflicted class
// from each occurrence in that order. The choice shows only for copies, for structs, whose
// members are filled in by their occurrence, and where a tag can lead to different types.
#include "link/gnu/link.h"
#include "link/gnu_table_order.h"
#include "support/parallel.h"

namespace ctf {
namespace {

bool order_shows(const LinkClass& type) {
  return type.count > 1 &&
         (type.is_conflicted || type.cites_by_tag || has_members(type.record().kind()));
}

/// Counts, then fills: all the lists lie in one block, each in the order of discovery.
void gather(Link& link) {
  uint64_t total = 0;
  for (const LinkClass& type : link.classes)
    total += order_shows(type) ? type.count : 0;
  if (total >= std::min<uint64_t>(UINT32_MAX, SIZE_MAX / sizeof(Occurrence)))
    throw std::bad_alloc();
  link.occurrence_storage = Buffer((total + 1) * sizeof(Occurrence));
  auto* all = reinterpret_cast<Occurrence*>(link.occurrence_storage.data());

  // Classes that need no list write to place 0 and stay there, which spares a branch.
  Table<uint32_t> next(link.classes.size());
  uint32_t start = 1;
  for (ClassId id = 1; id < link.classes.size(); ++id) {
    LinkClass& type = link.classes[id];
    if (order_shows(type)) {
      type.occurrences = {all + start, type.count};
      next[id] = std::exchange(start, start + type.count);
    } else {
      type.occurrences = {&type.first, std::min(type.count, 1U)};
    }
  }
  for (uint32_t number = 0; number < link.inputs.size(); ++number)
    for (const TypeId id : std::exchange(link.inputs[number].discovered, {})) {
      uint32_t& place = next[link.class_of({number, id})];
      all[place] = {number, id};
      place += place != 0;
    }
}

struct alignas(64) Sorter {
  GnuTableOrder order;
  std::vector<uint32_t> hashes;
  std::vector<Occurrence> discovered;

  void sort(std::span<Occurrence> occurrences) {
    hashes.resize(occurrences.size());
    for (size_t at = 0; at < occurrences.size(); ++at) {
      const auto [input, id] = occurrences[at];
      // In this one use, GNU's first type of the first input has a hash of its own.
      hashes[at] = input == 0 && id.value == 1 ? 0x0098b8f0 : gnu_occurrence_hash(input, id.value);
    }
    order.clear();
    for (const uint32_t hash : hashes)
      order.insert(hash);
    discovered.assign(occurrences.begin(), occurrences.end());
    Occurrence* next = occurrences.data();
    order.for_each([&](uint32_t key) { *next++ = discovered[key]; });
  }
};

} // namespace

void order_occurrences(Link& link) {
  gather(link);
  constexpr size_t batch = 64;
  std::vector<Sorter> sorters(link.all.workers);
  const std::span<const LinkClass> classes = link.classes;
  parallel_for(round_up(classes.size(), batch) / batch, link.all.workers,
               [&](unsigned worker, size_t index) {
                 const size_t first = index * batch;
                 for (const LinkClass& type :
                      classes.subspan(first, std::min(batch, classes.size() - first)))
                   if (type.occurrences.size() > 1)
                     sorters[worker].sort(type.occurrences);
               });
}

} // namespace ctf
