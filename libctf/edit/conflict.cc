#include "edit/conflict.h"

#include "query/members.h"

#include <cinttypes>

namespace ctf {
namespace {

bool has_members_of(Type existing, Type source) {
  MessageQueue& messages = existing.owner->messages();
  for (uint32_t at = 0; at < source.record().vlen(); ++at) {
    const Member wanted = source.member(at);
    const char* name = source.owner->strings()[wanted.name];
    if (!*name)
      continue;
    const Result<Member> found = find_member(*existing.owner, existing.id(), name);
    if (!found) {
      messages.error("conflict due to struct member %s iteration error", name);
      return false;
    }
    if (found->bit_offset != wanted.bit_offset) {
      messages.warn("conflict due to struct member %s offset change: %" PRIx64 " versus %" PRIx64,
                    name, found->bit_offset, wanted.bit_offset);
      return false;
    }
  }
  return true;
}

bool has_enumerators_of(Type holder, Type wanted_from, MessageQueue& messages) {
  for (uint32_t at = 0; at < wanted_from.record().vlen(); ++at) {
    const Enumerator wanted = wanted_from.record().enumerator(at);
    const char* name = wanted_from.owner->strings()[wanted.name];
    const std::optional<uint32_t> position = position_of(holder, name);
    if (!position) {
      holder.owner->messages().error("conflict due to enum %s iteration error", name);
      return false;
    }
    if (const int value = holder.record().enumerator(*position).value; value != wanted.value) {
      messages.warn("conflict due to enum value change: %i versus %i", wanted.value, value);
      return false;
    }
  }
  return true;
}

} // namespace

bool may_stand_for(Type existing, Type source) {
  MessageQueue& messages = existing.owner->messages();
  const Record old = existing.record();
  const Record wanted = source.record();
  if (old.kind() != wanted.kind()) {
    messages.warn("ctf_add_type: conflict for type %s: kinds differ, new: %i; old (ID %x): %i",
                  source.name(), static_cast<int>(wanted.kind()), existing.id().value,
                  static_cast<int>(old.kind()));
    return false;
  }
  if (is_number(old.kind()))
    return old.word(old.head_size()) == wanted.word(wanted.head_size());
  if (has_members(old.kind()) && old.size() != wanted.size()) {
    messages.warn("conflict for type %s against ID %x: union size differs, old %" PRIu64
                  ", new %" PRIu64,
                  source.name(), existing.id().value, wanted.size(), old.size());
    return false;
  }
  const bool is_enum = old.kind() == Kind::enumeration;
  if (is_enum ? has_enumerators_of(existing, source, messages) &&
                    has_enumerators_of(source, existing, messages)
              : !has_members(old.kind()) || has_members_of(existing, source))
    return true;
  messages.warn("conflict for %s %s against ID %x: members differ, see above",
                is_enum ? "enum" : "type", source.name(), existing.id().value);
  return false;
}

} // namespace ctf
