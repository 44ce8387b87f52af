// Names are sorted eight bytes at a time, as integers. Each is then read once a round rather
// than once a comparison, and the long prefixes that C names share cost little.
#include "write/sort_names.h"

#include <algorithm>

namespace ctf {
namespace {

/// Eight bytes as a number that orders like them; zeros follow the end of the text.
uint64_t key_at(const char* text) {
  uint64_t key = 0;
  for (unsigned at = 0; at < 8 && text[at]; ++at)
    key |= uint64_t{static_cast<unsigned char>(text[at])} << (56 - 8 * at);
  return key;
}

struct Run {
  std::span<SortedName> names;
  size_t shared_bytes;
};

} // namespace

void sort_names(std::span<SortedName> names) {
  std::vector<Run> pending{{names, 0}};
  while (!pending.empty()) {
    const Run run = pending.back();
    pending.pop_back();
    for (SortedName& name : run.names)
      name.key = key_at(name.text + run.shared_bytes);
    std::ranges::sort(run.names, {}, &SortedName::key);

    for (auto first = run.names.begin(); first != run.names.end();) {
      const auto last = std::find_if(
          first, run.names.end(), [&](const SortedName& name) { return name.key != first->key; });
      if (last - first > 1 && (first->key & 0xff) != 0) {
        pending.push_back({{first, last}, run.shared_bytes + 8});
      } else if (last - first > 1) {
        std::ranges::sort(first, last, {}, &SortedName::position);
        std::for_each(first + 1, last, [](SortedName& name) { name.repeats = true; });
      }
      first = last;
    }
  }
}

} // namespace ctf
