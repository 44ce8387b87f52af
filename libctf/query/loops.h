// Telling a walk that goes round in circles from one that merely goes deep.
#pragma once

#include "model/dict.h"

namespace ctf {

/// Watches one path, in constant space. It remembers the place of each step whose number is a power
/// of two, so a loop is noticed within three times the steps that it takes to close it. A walk that
/// branches keeps a copy for each level.
template <class Place> class LoopWatch {
public:
  /// Takes a step. True only if the path has been there before.
  bool returns_to(const Place& place) {
    if (steps_ != 0 && place == remembered_)
      return true;
    ++steps_;
    if ((steps_ & (steps_ - 1)) == 0)
      remembered_ = place;
    return false;
  }
  uint32_t steps() const { return steps_; }

private:
  Place remembered_{};
  uint32_t steps_ = 0;
};

/// Queues GNU's message for a type whose definition leads back to itself.
[[gnu::cold]] Error cycle_at(const Dict& dict, TypeId id);

/// Queues the message for a type that may be sound, but has more `things` than a limit allows.
[[gnu::cold]] Error beyond_limit(const Dict& dict, TypeId id, const char* things, uint32_t limit);

} // namespace ctf
