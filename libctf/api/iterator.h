// The state behind every ctf_*_next function.
#pragma once

#include "api/guard.h"
#include "query/member_walk.h"

namespace ctf::api {

enum class Iteration : uint8_t {
  none,
  annotations,
  archive_enumerators,
  archive_members,
  archive_names,
  enumerator_matches,
  enumerators,
  labels,
  members,
  messages,
  section_entries,
  symbols,
  tags,
  types,
  variables,
  whole_enumerators,
};

} // namespace ctf::api

/// Positions and IDs only, so that an iterator can be copied, and outlive what it iterates.
struct ctf_next {
  ctf::api::Iteration iteration = ctf::api::Iteration::none;
  ctf::TypeId type;
  const void* owner = nullptr;
  size_t position = 0;
  size_t member = 0;
  ctf::MemberCursor members;
};

namespace ctf::api {

/// Takes one step, making the iterator on the first and freeing it at ECTF_NEXT_END.
/// `start` prepares a new iterator or refuses to; `step` yields the next Result.
template <class Start, class Step>
[[gnu::always_inline]] inline auto iterate(ctf_next_t** handle, Iteration iteration,
                                           const void* owner, Start start, Step step)
    -> decltype(step(**handle)) {
  if (!handle)
    return Error{EINVAL};
  if (!*handle) {
    std::unique_ptr<ctf_next> fresh(new ctf_next);
    fresh->iteration = iteration;
    fresh->owner = owner;
    CTF_TRY(start(*fresh));
    *handle = fresh.release();
  }
  if ((*handle)->iteration != iteration)
    return Error{ECTF_NEXT_WRONGFUN};
  if ((*handle)->owner != owner)
    return Error{ECTF_NEXT_WRONGFP};
  auto result = step(**handle);
  if (result.failed_with(ECTF_NEXT_END))
    delete std::exchange(*handle, nullptr);
  return result;
}

template <class Step>
auto iterate(ctf_next_t** handle, Iteration iteration, const void* owner, Step step) {
  return iterate(
      handle, iteration, owner, [](ctf_next&) -> Status { return Done{}; }, step);
}

/// Runs `open` on the archive member at `position`. A damaged one is passed over, so that the next
/// step does not fail in the same way. Lack of memory leaves the position as it is.
template <class Open> decltype(auto) passing_damage(size_t& position, Open open) {
  try {
    return open(position);
  } catch (const Failure&) {
    ++position;
    throw;
  }
}

} // namespace ctf::api
