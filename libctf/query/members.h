// Finding a member of a struct or union, or an enumerator of an enum.
#pragma once

#include "query/types.h"

namespace ctf {

inline Result<Type> resolve_container(const Dict& dict, TypeId id) {
  const Type type = CTF_TRY(resolve(dict, id));
  if (!has_members(type.kind()))
    return Error{ECTF_NOTSOU};
  return type;
}

Result<Type> resolve_enum(const Dict& dict, TypeId id);

/// The position of the first direct member or enumerator of that name, or no_position. `stride` is
/// the size of each in a record of the usual form.
template <size_t stride>
[[gnu::always_inline]] inline uint32_t find_item(Type type, Record record, std::string_view name) {
  const Strings& strings = type.owner->strings();
  if (record.vlen() > most_items_scanned)
    return type.owner->indexes().members(type.index).find(record, strings, name);
  return scan_items<stride>(record, strings, name);
}

/// As find_item, for any kind that has members or enumerators.
std::optional<uint32_t> position_of(Type type, std::string_view name);

/// The position of the first enumerator with that value.
std::optional<uint32_t> position_of_value(Type type, int32_t value);

/// The rest of find_member, once the name has proved not to be that of a direct member.
Result<Member> search_members(const Dict& dict, Type type, std::string_view name);

/// Searches unnamed members too. The offset counts from the start of the container.
[[gnu::always_inline]] inline Result<Member> find_member(const Dict& dict, TypeId id,
                                                         std::string_view name) {
  const Type type = CTF_TRY(resolve_in(dict, dict, id));
  if (const Record record = type.record(); has_members(record.kind()) && !name.empty()) [[likely]]
    if (const uint32_t at = find_item<sizeof(ctf_member_t)>(type, record, name); at != no_position)
      return type.member(at);
  return search_members(dict, type, name);
}

inline Error too_many_members(const Dict& dict, TypeId id) {
  return beyond_limit(dict, id, "members", limits::members_walked);
}

} // namespace ctf
