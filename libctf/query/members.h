// The members of structs and unions, and the enumerators of enums.
#pragma once

#include "query/types.h"
#include "support/small_stack.h"

namespace ctf {

inline Result<Type> resolve_container(const Dict& dict, TypeId id) {
  const Type type = CTF_TRY(resolve(dict, id));
  if (!has_members(type.kind()))
    return Error{ECTF_NOTSOU};
  return type;
}

Result<Type> resolve_enum(const Dict& dict, TypeId id);

/// The position of the first direct member or enumerator of that name.
[[gnu::always_inline]] inline std::optional<uint32_t> position_of(Type type, std::string_view name) {
  const Strings& strings = type.owner->strings();
  if (type.record().vlen() <= most_items_scanned)
    return scan_items(type.record(), strings, name);
  return type.owner->indexes().members(type.index).find(strings, name);
}

Result<Member> search_members(const Dict& dict, Type container, std::string_view name);

/// Searches unnamed members too. The offset counts from the start of the container.
inline Result<Member> find_member(const Dict& dict, TypeId id, std::string_view name) {
  const Type container = CTF_TRY(resolve_container(dict, id));
  if (!name.empty())
    if (const std::optional<uint32_t> position = position_of(container, name))
      return container.member(*position);
  return search_members(dict, container, name);
}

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
    levels_.push({container.id(), 0, 0});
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
  };

  Status pass_into(const Dict& dict, TypeId member_type, uint64_t bit_offset);

  SmallStack<Level, 2> levels_;
  uint32_t budget_ = limits::members_walked;
};

Error too_many_members(const Dict& dict, TypeId id);

/// Calls `visit(member, depth)` for a type and then, depth first, for all that it contains.
/// Stops at the first nonzero answer, and returns it. Holds nothing that a longjmp would leak.
template <class Visit> class MemberWalk {
public:
  MemberWalk(const Dict& dict, Visit visit) : dict_(dict), visit_(visit) {}

  Result<int> walk(const NamedMember& member, unsigned depth = 0) {
    Result<Type> type = resolve(dict_, member.type);
    if (!type && !type.failed_with(ECTF_NONREPRESENTABLE))
      return type.error();
    // The visitor may roll the dict back or detach its parent.
    const auto is_container = [&, epoch = dict_.layout_epoch()] {
      if (dict_.layout_epoch() != epoch) [[unlikely]]
        type = resolve(dict_, member.type);
      return type && has_members(type->kind());
    };
    if (const int stop = visit_(member, depth))
      return stop;
    if (!is_container())
      return 0;
    if (depth == limits::nesting)
      return too_deep(dict_, member.type);
    const uint32_t count = type->record().vlen();
    if (const uint32_t nested = depth > 0 ? count : 0; nested <= budget_)
      budget_ -= nested;
    else
      return too_many_members(dict_, member.type);
    for (uint32_t at = 0; at < count && is_container() && at < type->record().vlen(); ++at) {
      const Member inner = type->member(at);
      const NamedMember named{type->owner->strings()[inner.name], inner.type,
                              member.bit_offset + inner.bit_offset};
      if (const int stop = CTF_TRY(walk(named, depth + 1)))
        return stop;
    }
    return 0;
  }

private:
  const Dict& dict_;
  Visit visit_;
  uint32_t budget_ = limits::members_walked;
};

} // namespace ctf
