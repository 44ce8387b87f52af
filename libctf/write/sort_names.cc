// Names are sorted eight bytes at a time, as integers. Each is then read once a round rather
// than once a comparison, and the long prefixes that C names share cost little.
#include "write/sort_names.h"

#include <algorithm>
#include <array>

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

struct Run {
  std::span<SortedName> names;
  size_t shared_bytes;
};

} // namespace

void sort_names(std::span<SortedName> names) {
  constexpr size_t worth_radix = 96;
  constexpr size_t lookahead = 8;
  const Buffer spare(names.size() >= worth_radix ? names.size_bytes() : 0);
  std::vector<Run> pending{{names, 0}};
  while (!pending.empty()) {
    const Run run = pending.back();
    pending.pop_back();
    for (SortedName& name : run.names) {
      if (const size_t ahead = &name - names.data() + lookahead; ahead < names.size())
        __builtin_prefetch(names[ahead].text);
      name.key = key_at(name, run.shared_bytes);
    }
    if (run.names.size() >= worth_radix)
      radix_sort(run.names, reinterpret_cast<SortedName*>(spare.data()));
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

} // namespace ctf
