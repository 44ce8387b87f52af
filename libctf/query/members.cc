#include "query/members.h"

namespace ctf {
namespace {

/// The position of the first unnamed member at or after `from`.
std::optional<uint32_t> next_unnamed(Type container, uint32_t from) {
  const Record record = container.record();
  if (record.vlen() > most_items_scanned) {
    const std::span<const uint32_t> all =
        container.owner->indexes().members(container.index).unnamed();
    const auto found = std::ranges::lower_bound(all, from);
    return found != all.end() ? std::optional(*found) : std::nullopt;
  }
  for (uint32_t at = from; at < record.vlen(); ++at)
    if (!*container.owner->strings()[record.member(at).name])
      return at;
  return std::nullopt;
}

/// A struct or union whose unnamed members are being searched.
struct SearchLevel {
  Type container;
  uint32_t position;
  uint64_t bit_offset;
  LoopWatch<Type> watch;
};

Member member_of(const SearchLevel& level, uint32_t position) {
  Member member = level.container.member(position);
  member.bit_offset += level.bit_offset;
  return member;
}

/// Searches in order, and in each unnamed member its direct members first.
Result<Member> search_unnamed_members(const Dict& dict, Type container, std::string_view name) {
  SmallStack<SearchLevel, 8> levels;
  levels.push({container, 0, 0, {}});
  for (uint32_t budget = limits::members_walked; !levels.empty();) {
    SearchLevel& level = levels.top();
    const std::optional<uint32_t> position = next_unnamed(level.container, level.position);
    if (!position) {
      levels.pop();
      continue;
    }
    if (budget-- == 0)
      return too_many_members(dict, container.id());
    level.position = *position + 1;
    const Member unnamed = member_of(level, *position);
    const Result<Type> type = resolve_in(dict, *level.container.owner, unnamed.type);
    if (!type || !has_members(type->kind()))
      continue;
    SearchLevel inner{*type, 0, unnamed.bit_offset, level.watch};
    if (inner.watch.returns_to(*type))
      return cycle_at(dict, type->id());
    if (const std::optional<uint32_t> found = position_of(*type, name))
      return member_of(inner, *found);
    levels.push(inner);
  }
  return Error{ECTF_NOMEMBNAM};
}

/// What GNU finds for "": the first unnamed member, unless that has one of its own.
Result<Member> innermost_unnamed_member(const Dict& dict, Type container) {
  Result<Member> found = Error{ECTF_NOMEMBNAM};
  SearchLevel level{container, 0, 0, {}};
  while (const std::optional<uint32_t> position = next_unnamed(level.container, 0)) {
    found = member_of(level, *position);
    const Result<Type> type = resolve_in(dict, *level.container.owner, found->type);
    if (!type || !has_members(type->kind()))
      break;
    if (level.watch.returns_to(*type))
      return cycle_at(dict, type->id());
    level.container = *type;
    level.bit_offset = found->bit_offset;
  }
  return found;
}

} // namespace

Result<Type> resolve_enum(const Dict& dict, TypeId id) {
  const Type type = CTF_TRY(resolve_unsliced(dict, dict, id));
  if (type.kind() != Kind::enumeration)
    return Error{ECTF_NOTENUM};
  return type;
}

std::optional<uint32_t> position_of(Type type, std::string_view name) {
  const Record record = type.record();
  const uint32_t at = has_members(record.kind())
                          ? find_item<sizeof(ctf_member_t)>(type, record, name)
                          : find_item<sizeof(Enumerator)>(type, record, name);
  return at != no_position ? std::optional(at) : std::nullopt;
}

Result<Member> search_members(const Dict& dict, Type type, std::string_view name) {
  if (!has_members(type.kind()))
    return Error{ECTF_NOTSOU};
  return name.empty() ? innermost_unnamed_member(dict, type)
                      : search_unnamed_members(dict, type, name);
}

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
