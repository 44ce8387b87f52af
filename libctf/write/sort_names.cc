// Names are sorted eight bytes at a time, as integers. Each is then read once a round rather
// than once a comparison, and the long prefixes that C names share cost little.
#include "write/sort_names.h"

#include "support/parallel.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace ctf {
namespace {

/// Eight bytes as a number that orders like them; zeros follow the end of the text.
uint64_t key_at(const SortedName& name, size_t offset) {
  if (name.length < 8) {
    uint64_t key = 0;
    for (unsigned at = 0; at < name.length; ++at)
      key |= uint64_t{static_cast<unsigned char>(name.text[at])} << (56 - 8 * at);
    return key;
  }
  if (offset == name.length)
    return 0;
  const size_t from = std::min<size_t>(offset, name.length - 8);
  return in_order(load<uint64_t>(name.text + from), endian::big) << 8 * (offset - from);
}

/// One stable pass for each byte in which the keys differ, the lowest first.
void radix_sort(std::span<SortedName> names, SortedName* spare) {
  std::array<std::array<uint32_t, 256>, 8> places{};
  for (const SortedName& name : names)
    for (unsigned byte = 0; byte < 8; ++byte)
      ++places[byte][name.key >> 8 * byte & 0xff];
  SortedName* from = names.data();
  for (unsigned byte = 0; byte < 8; ++byte) {
    std::array<uint32_t, 256>& place = places[byte];
    if (place[from->key >> 8 * byte & 0xff] == names.size())
      continue;
    uint32_t total = 0;
    for (uint32_t& count : place)
      count = std::exchange(total, total + count);
    for (const SortedName& name : std::span(from, names.size()))
      spare[place[name.key >> 8 * byte & 0xff]++] = name;
    std::swap(from, spare);
  }
  if (from != names.data())
    std::copy_n(from, names.size(), names.data());
}

void insertion_sort(std::span<SortedName> names) {
  for (size_t next = 1; next < names.size(); ++next) {
    const SortedName name = names[next];
    size_t at = next;
    for (; at > 0 && names[at - 1].key > name.key; --at)
      names[at] = names[at - 1];
    names[at] = name;
  }
}

constexpr size_t worth_radix = 96;

struct Run {
  std::span<SortedName> names;
  size_t shared_bytes;
};

void read_names(std::span<SortedName> names) {
  constexpr size_t lookahead = 8;
  for (size_t at = 0; at < names.size(); ++at) {
    if (at + lookahead < names.size())
      __builtin_prefetch(names[at + lookahead].text);
    names[at].length = std::strlen(names[at].text) & INT32_MAX;
    names[at].key = key_at(names[at], 0);
  }
}

/// The names have their first keys. `spare` has room for as many.
void sort_bucket(std::span<SortedName> names, SortedName* spare) {
  constexpr size_t lookahead = 8;
  std::vector<Run> pending{{names, 0}};
  while (!pending.empty()) {
    const Run run = pending.back();
    pending.pop_back();
    for (SortedName& name : run.shared_bytes == 0 ? std::span<SortedName>() : run.names) {
      if (const size_t ahead = &name - names.data() + lookahead; ahead < names.size())
        __builtin_prefetch(names[ahead].text);
      name.key = key_at(name, run.shared_bytes);
    }
    if (run.names.size() >= worth_radix)
      radix_sort(run.names, spare);
    else
      insertion_sort(run.names);

    for (auto first = run.names.begin(); first != run.names.end();) {
      const uint64_t key = first->key;
      const auto last = std::find_if(first + 1, run.names.end(),
                                     [&](const SortedName& name) { return name.key != key; });
      if (last - first > 1 && (key & 0xff) != 0)
        pending.push_back({{first, last}, run.shared_bytes + 8});
      else
        std::for_each(first + 1, last, [](SortedName& name) { name.repeats = true; });
      first = last;
    }
  }
}

} // namespace

/// Many names are first dealt out by their first byte, so that each bucket is sorted in the cache.
void sort_names(Table<SortedName>& names, unsigned workers) {
  constexpr size_t batch = 8192;
  parallel_for(round_up(names.size(), batch) / batch, workers, [&](unsigned, size_t index) {
    const size_t first = index * batch;
    read_names(std::span(names).subspan(first, std::min(batch, names.size() - first)));
  });
  const Buffer spare_bytes(names.size() >= worth_radix ? std::span(names).size_bytes() : 0);
  auto* spare = reinterpret_cast<SortedName*>(spare_bytes.data());
  if (names.size() <= batch)
    return sort_bucket(names, spare);

  std::array<size_t, 258> starts{};
  for (const SortedName& name : names)
    ++starts[(name.key >> 56) + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const SortedName& name : names)
    spare[starts[(name.key >> 56) + 1]++] = name;
  parallel_for(256, workers, [&](unsigned, size_t byte) {
    const std::span bucket(spare + starts[byte], spare + starts[byte + 1]);
    sort_bucket(bucket, names.data() + starts[byte]);
    std::ranges::copy(bucket, names.data() + starts[byte]);
  });
}

} // namespace ctf
