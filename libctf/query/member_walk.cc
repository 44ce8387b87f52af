#include "query/member_walk.h"

namespace ctf {

/// Moves past an unnamed member, to its own members. If memory runs out, the cursor stays.
Status MemberCursor::pass_into(const Dict& dict, TypeId member_type, uint64_t bit_offset) {
  const Result<Type> type = resolve_container(dict, member_type);
  levels_.make_room();
  ++levels_.top().position;
  if (!type)
    return Done{};
  LoopWatch<TypeId> watch = levels_.top().watch;
  if (watch.returns_to(member_type))
    return cycle_at(dict, member_type);
  if (type->record().vlen() > budget_)
    return too_many_members(dict, member_type);
  budget_ -= type->record().vlen();
  levels_.push({type->id(), 0, bit_offset, watch});
  return Done{};
}

} // namespace ctf
