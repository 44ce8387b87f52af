#include "search/near_names.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

namespace ctf::search {
namespace {

constexpr size_t longest_compared = 128;

constexpr char folded(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | 0x20) : letter;
}

} // namespace

std::optional<unsigned> slip_between(std::string_view typed, std::string_view name) {
  const size_t most = std::clamp<size_t>(typed.size() / 4, typed.size() > 2, 3);
  if (name.size() >= longest_compared || name.size() > typed.size() + most ||
      typed.size() > name.size() + most)
    return std::nullopt;
  // Row N holds the distances from the first N typed letters to each start of the name.
  std::array<std::array<uint8_t, longest_compared>, 3> rows{};
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (size_t count = 1; count <= typed.size(); ++count) {
    auto& row = rows[count % 3];
    const auto& above = rows[(count - 1) % 3];
    const char letter = folded(typed[count - 1]);
    int least = row[0] = count;
    for (size_t at = 1; at <= name.size(); ++at) {
      int best = std::min(
          {above[at] + 1, row[at - 1] + 1, above[at - 1] + (letter != folded(name[at - 1]))});
      if (count > 1 && at > 1 && letter == folded(name[at - 2]) &&
          folded(typed[count - 2]) == folded(name[at - 1]))
        best = std::min(best, rows[(count - 2) % 3][at - 2] + 1);
      row[at] = best;
      least = std::min(least, best);
    }
    if (least > static_cast<int>(most))
      return std::nullopt;
  }
  const unsigned distance = rows[typed.size() % 3][name.size()];
  return distance <= most ? std::optional(distance) : std::nullopt;
}

} // namespace ctf::search
