#include "query/members.h"

namespace ctf {
namespace {

bool same_name(const char* left, const char* right) {
  return *left == *right && std::strcmp(left, right) == 0;
}

/// The first match in declaration order wins, and what is inside an unnamed member comes before
/// that member itself.
class MemberSearch {
public:
  MemberSearch(const Dict& dict, const char* name) : dict_(dict), name_(name) {}

  Result<Member> within(Type container, unsigned depth) {
    return container.record().vlen() > MemberIndex::worthwhile_above ? probe(container, depth)
                                                                     : scan(container, depth);
  }

private:
  Result<Member> scan(Type container, unsigned depth) {
    const Strings& strings = container.owner->strings;
    const uint32_t count = container.record().vlen();
    for (uint32_t at = 0; at < count; ++at) {
      const Member member = container.record().member(at);
      const char* name = strings[member.name];
      if (!*name)
        if (Result<Member> inner = inside(container, at, depth); !inner.failed_with(ECTF_NOMEMBNAM))
          return inner;
      if (same_name(name, name_))
        return member;
    }
    return Error{ECTF_NOMEMBNAM};
  }

  Result<Member> probe(Type container, unsigned depth) {
    const MemberIndex& index = container.owner->indexes.members(container.index);
    const std::optional<uint32_t> direct = index.find(container.owner->strings, name_);
    for (const uint32_t at : index.unnamed()) {
      if (direct && at > *direct)
        break;
      if (Result<Member> inner = inside(container, at, depth); !inner.failed_with(ECTF_NOMEMBNAM))
        return inner;
    }
    if (!direct)
      return Error{ECTF_NOMEMBNAM};
    return container.record().member(*direct);
  }

  [[gnu::noinline]] Result<Member> inside(Type container, uint32_t at, unsigned depth) {
    if (budget_-- == 0)
      return too_many_members(dict_, container.id());
    const Member unnamed = container.record().member(at);
    const Result<Type> type = resolve_in(dict_, *container.owner, unnamed.type);
    if (!type || !has_members(type->kind()))
      return Error{ECTF_NOMEMBNAM};
    if (depth == limits::depth)
      return too_deep(dict_, container.id());
    Member found = CTF_TRY(within(*type, depth + 1));
    found.bit_offset += unnamed.bit_offset;
    return found;
  }

  const Dict& dict_;
  const char* name_;
  uint32_t budget_ = limits::members_walked;
};

} // namespace

Result<Type> resolve_enum(const Dict& dict, ctf_id_t id) {
  const Type type = CTF_TRY(resolve_unsliced(dict, dict, id));
  if (type.kind() != Kind::enumeration)
    return Error{ECTF_NOTENUM};
  return type;
}

std::optional<uint32_t> position_of(Type type, const char* name) {
  const Strings& strings = type.owner->strings;
  if (type.record().vlen() > MemberIndex::worthwhile_above)
    return type.owner->indexes.members(type.index).find(strings, name);
  for (uint32_t at = 0; at < type.record().vlen(); ++at)
    if (same_name(strings[MemberIndex::name_at(type.record(), at)], name))
      return at;
  return std::nullopt;
}

Result<Member> find_member(const Dict& dict, Type container, const char* name) {
  return MemberSearch(dict, name).within(container, 0);
}

Error too_many_members(const Dict& dict, ctf_id_t id) {
  dict.messages.error("type %lx nests more members than the limit of %u", id,
                      limits::members_walked);
  return {ECTF_CORRUPT};
}

Status MemberCursor::enter(const Dict& dict, const NamedMember& member) {
  const Result<Type> type = resolve_container(dict, member.type);
  if (!type)
    return Done{};
  if (levels_.size() > limits::depth)
    return too_deep(dict, member.type);
  if (type->record().vlen() > budget_)
    return too_many_members(dict, member.type);
  budget_ -= type->record().vlen();
  levels_.push({type->id(), 0, member.bit_offset});
  return Done{};
}

} // namespace ctf
