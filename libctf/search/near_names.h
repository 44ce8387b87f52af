#pragma once

#include <optional>
#include <string_view>

namespace ctf::search {

/// How many letters must be added, removed, replaced or swapped to turn what was typed into the
/// name, whatever their case. Nothing if they are too many for a slip.
std::optional<unsigned> slip_between(std::string_view typed, std::string_view name);

} // namespace ctf::search
