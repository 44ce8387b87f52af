#include "query/members.h"

#include "support/small_stack.h"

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

/// Goes through the structs and unions that are unnamed members, in order and depth first.
class UnnamedWalk {
public:
  enum class End : uint8_t { finished, stopped, out_of_steps, loop };

  UnnamedWalk(const Dict& dict, Type container) : dict_(dict) {
    levels_.push({container, 0, 0, {}});
  }

  /// Goes on until `visit(level)` is true, or until it has passed `most_steps` unnamed members.
  template <class Visit> End run(uint64_t most_steps, Visit visit) {
    while (!levels_.empty()) {
      SearchLevel& level = levels_.top();
      const std::optional<uint32_t> position = next_unnamed(level.container, level.position);
      if (!position) {
        levels_.pop();
        continue;
      }
      if (steps >= most_steps)
        return End::out_of_steps;
      ++steps;
      level.position = *position + 1;
      const Member unnamed = member_of(level, *position);
      const Result<Type> type = resolve_in(dict_, *level.container.owner, unnamed.type);
      if (!type || !has_members(type->kind()))
        continue;
      SearchLevel inner{*type, 0, unnamed.bit_offset, level.watch};
      last = *type;
      if (inner.watch.returns_to(*type))
        return End::loop;
      if (visit(inner))
        return End::stopped;
      levels_.push(inner);
    }
    return End::finished;
  }

  uint64_t steps = 0;
  Type last;

private:
  const Dict& dict_;
  SmallStack<SearchLevel, 8> levels_;
};

/// Indexes the members of the unnamed members, as far as the steps allowed reach.
void index_inner_members(const Dict& dict, Type container, Indexes::InnerMembers& known) {
  UnnamedWalk walk(dict, container);
  const uint64_t allowed = std::min<uint64_t>(known.steps_allowed, limits::members_walked);
  const auto take_members = [&](const SearchLevel& level) {
    const uint32_t count = level.container.record().vlen();
    walk.steps += count;
    for (uint32_t at = 0; at < count && walk.steps <= allowed; ++at) {
      const Member member = member_of(level, at);
      uint32_t& ordinal = known.ordinals[level.container.owner->strings()[member.name]];
      if (ordinal == 0) {
        known.members.push_back(member);
        ordinal = known.members.size();
      }
    }
    return walk.steps > allowed;
  };
  known.is_complete = walk.run(allowed, take_members) == UnnamedWalk::End::finished;
}

/// Nothing unless the index can tell. It is made only with as many steps as searches have spent
/// since the dict last changed, so it never costs much more than it would have saved.
std::optional<Result<Member>> recall_inner_member(const Dict& dict, Type container,
                                                  std::string_view name) {
  std::pair<uint64_t, uint64_t> state{container.owner->layout_epoch(), 0};
  for (const Dict* scope = container.owner; scope; scope = scope->parent())
    state.second += scope->indexes().changes();
  return container.owner->indexes().with_inner_members(
      container.index, [&](Indexes::InnerMembers& known) -> std::optional<Result<Member>> {
        if (known.state != state) {
          known = {};
          known.state = state;
        }
        if (!known.is_complete && known.steps_searched > 4 * known.steps_allowed) {
          known.steps_allowed = known.steps_searched;
          index_inner_members(dict, container, known);
        }
        if (const uint32_t ordinal = known.ordinals.find(name))
          return known.members[ordinal - 1];
        if (known.is_complete)
          return Error{ECTF_NOMEMBNAM};
        return std::nullopt;
      });
}

/// In each unnamed member, its direct members come first.
Result<Member> search_unnamed_members(const Dict& dict, Type container, std::string_view name) {
  using enum UnnamedWalk::End;
  Result<Member> found = Error{ECTF_NOMEMBNAM};
  const auto look = [&](const SearchLevel& level) {
    if (const std::optional<uint32_t> position = position_of(level.container, name))
      found = member_of(level, *position);
    return static_cast<bool>(found);
  };
  UnnamedWalk walk(dict, container);
  constexpr uint32_t usual_steps = 32;
  UnnamedWalk::End end = walk.run(usual_steps, look);
  if (end == out_of_steps) {
    if (const std::optional<Result<Member>> known = recall_inner_member(dict, container, name))
      return *known;
    end = walk.run(limits::members_walked, look);
    container.owner->indexes().with_inner_members(
        container.index, [&](Indexes::InnerMembers& known) { known.steps_searched += walk.steps; });
  }
  if (end == out_of_steps)
    return too_many_members(dict, container.id());
  return end == loop ? cycle_at(dict, walk.last.id()) : found;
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

std::optional<uint32_t> position_of_value(Type type, int32_t value) {
  const Record record = type.record();
  if (record.vlen() > most_items_scanned) {
    const uint32_t at = type.owner->indexes().members(type.index).find_value(record, value);
    return at != no_position ? std::optional(at) : std::nullopt;
  }
  for (uint32_t at = 0; at < record.vlen(); ++at)
    if (record.enumerator(at).value == value)
      return at;
  return std::nullopt;
}

Result<Member> search_members(const Dict& dict, Type type, std::string_view name) {
  if (!has_members(type.kind()))
    return Error{ECTF_NOTSOU};
  return name.empty() ? innermost_unnamed_member(dict, type)
                      : search_unnamed_members(dict, type, name);
}

} // namespace ctf
