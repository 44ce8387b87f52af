#include "query/members.h"

namespace ctf {
namespace {

/// A direct member wins; then the unnamed members are searched in order. Only a search for ""
/// looks inside an unnamed member before taking that member itself, as GNU's does.
class MemberSearch {
public:
  MemberSearch(const Dict& dict, const HashedName& name) : dict_(dict), name_(name) {}

  Result<Member> within(Type container, unsigned depth) {
    const MemberIndex index = container.owner->indexes().members(container.index);
    const std::optional<uint32_t> direct = index.find(container.owner->strings(), name_);
    if (name_.text.empty() || !direct)
      for (const uint32_t at : index.unnamed()) {
        if (direct && at > *direct)
          break;
        if (Result<Member> inner = inside(container, at, depth); !inner.failed_with(ECTF_NOMEMBNAM))
          return inner;
      }
    if (!direct)
      return Error{ECTF_NOMEMBNAM};
    return container.member(*direct);
  }

private:
  [[gnu::noinline]] Result<Member> inside(Type container, uint32_t at, unsigned depth) {
    if (budget_-- == 0)
      return too_many_members(dict_, container.id());
    const Member unnamed = container.member(at);
    const Result<Type> type = resolve_in(dict_, *container.owner, unnamed.type);
    if (!type || !has_members(type->kind()))
      return Error{ECTF_NOMEMBNAM};
    if (depth == limits::nesting)
      return too_deep(dict_, container.id());
    Member found = CTF_TRY(within(*type, depth + 1));
    found.bit_offset += unnamed.bit_offset;
    return found;
  }

  const Dict& dict_;
  const HashedName& name_;
  uint32_t budget_ = limits::members_walked;
};

} // namespace

Result<Type> resolve_enum(const Dict& dict, TypeId id) {
  const Type type = CTF_TRY(resolve_unsliced(dict, dict, id));
  if (type.kind() != Kind::enumeration)
    return Error{ECTF_NOTENUM};
  return type;
}

Result<Member> search_members(const Dict& dict, Type container, std::string_view name) {
  return MemberSearch(dict, name).within(container, 0);
}

Error too_many_members(const Dict& dict, TypeId id) {
  dict.messages().error("type %x nests more members than the limit of %u", id.value,
                        limits::members_walked);
  return {ECTF_CORRUPT};
}

/// Moves past an unnamed member, to its own members. If memory runs out, the cursor stays.
Status MemberCursor::pass_into(const Dict& dict, TypeId member_type, uint64_t bit_offset) {
  const Result<Type> type = resolve_container(dict, member_type);
  levels_.make_room();
  ++levels_.top().position;
  if (!type)
    return Done{};
  if (levels_.size() > limits::nesting)
    return too_deep(dict, member_type);
  if (type->record().vlen() > budget_)
    return too_many_members(dict, member_type);
  budget_ -= type->record().vlen();
  levels_.push({type->id(), 0, bit_offset});
  return Done{};
}

} // namespace ctf
