// Going through the members of a struct or union, while the caller may be changing the dict.
#pragma once

#include "query/members.h"
#include "support/small_stack.h"

namespace ctf {

struct NamedMember {
  const char* name;
  TypeId type;
  uint64_t bit_offset;
};

/// Steps through members. It holds IDs, not records, so the dict may change between steps.
class MemberCursor {
public:
  MemberCursor() = default;
  void start(Type container) {
    levels_.push({container.id(), 0, 0, {}});
    // Callers read the names, which lie scattered, so their cache misses may as well overlap.
    constexpr uint32_t prefetched = 32;
    const Record record = container.record();
    for (uint32_t at = 0; at < std::min(record.vlen(), prefetched); ++at)
      container.owner->strings().prefetch(record.member(at).name);
  }

  /// ECTF_NEXT_END after the last. With `descend`, an unnamed member is followed by its own.
  Result<NamedMember> next(const Dict& dict, bool descend) {
    for (; !levels_.empty(); levels_.pop()) {
      Level& level = levels_.top();
      const Type container = CTF_TRY(dict.find(level.container));
      if (!has_members(container.kind()) || level.position >= container.record().vlen())
        continue;
      const Member member = container.member(level.position);
      const NamedMember named{container.owner->strings()[member.name], member.type,
                              level.bit_offset + member.bit_offset};
      if (descend && !*named.name)
        CTF_TRY(pass_into(dict, named.type, named.bit_offset));
      else
        ++level.position;
      return named;
    }
    return Error{ECTF_NEXT_END};
  }

private:
  struct Level {
    TypeId container;
    uint32_t position;
    uint64_t bit_offset;
    LoopWatch<TypeId> watch;
  };

  Status pass_into(const Dict& dict, TypeId member_type, uint64_t bit_offset);

  SmallStack<Level, 2> levels_;
  uint32_t budget_ = limits::members_walked;
};

/// Calls `visit(member, depth)` for a type and then, depth first, for all that it contains.
/// Stops at the first nonzero answer, and returns it. Only in a deep nest does it hold memory that
/// a longjmp would leak.
template <class Visit> class MemberWalk {
public:
  MemberWalk(const Dict& dict, Visit visit) : dict_(dict), visit_(visit) {}

  Result<int> walk(NamedMember member) {
    do {
      const uint64_t epoch = dict_.layout_epoch();
      const Result<Type> type = resolve(dict_, member.type);
      if (!type && !type.failed_with(ECTF_NONREPRESENTABLE))
        return type.error();
      if (const int stop = visit_(member, static_cast<unsigned>(levels_.size())))
        return stop;
      if (const std::optional<Type> container = as_container(member.type, type, epoch))
        CTF_TRY(enter(member, *container));
    } while (advance(member));
    return 0;
  }

private:
  struct Level {
    TypeId declared;
    Type container;
    uint64_t epoch; ///< In which `declared` resolved to `container`.
    uint64_t bit_offset;
    uint32_t position;
    uint32_t count;
    LoopWatch<TypeId> watch;
  };

  /// The visitor may have rolled the dict back or detached its parent since `id` was resolved.
  std::optional<Type> as_container(TypeId id, Result<Type> type, uint64_t epoch) const {
    if (dict_.layout_epoch() != epoch) [[unlikely]]
      type = resolve(dict_, id);
    return type && has_members(type->kind()) ? std::optional(*type) : std::nullopt;
  }

  Status enter(const NamedMember& member, Type container) {
    LoopWatch<TypeId> watch = levels_.empty() ? LoopWatch<TypeId>() : levels_.top().watch;
    if (watch.returns_to(member.type))
      return cycle_at(dict_, member.type);
    const uint32_t count = container.record().vlen();
    const uint32_t nested = levels_.empty() ? 0 : count;
    if (nested > budget_)
      return too_many_members(dict_, member.type);
    budget_ -= nested;
    levels_.push(
        {member.type, container, dict_.layout_epoch(), member.bit_offset, 0, count, watch});
    return Done{};
  }

  /// False after the last.
  bool advance(NamedMember& member) {
    for (; !levels_.empty(); levels_.pop()) {
      Level& level = levels_.top();
      if (level.position == level.count)
        continue;
      const std::optional<Type> type = as_container(level.declared, level.container, level.epoch);
      if (!type || level.position >= type->record().vlen())
        continue;
      const Member inner = type->member(level.position++);
      member = {type->owner->strings()[inner.name], inner.type,
                level.bit_offset + inner.bit_offset};
      return true;
    }
    return false;
  }

  const Dict& dict_;
  Visit visit_;
  SmallStack<Level, 32> levels_;
  uint32_t budget_ = limits::members_walked;
};

} // namespace ctf
