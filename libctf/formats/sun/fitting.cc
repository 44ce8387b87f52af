#include "formats/sun/fitting.h"

#include "convert/comparable.h"
#include "formats/sun/numbers.h"
#include "formats/sun/sun.h"
#include "query/types.h"

#include <map>

namespace ctf::sun {
namespace {

/// Sun's readers find hidden types too. They take the first integer or float of a name and the last
/// of anything else, so a root type trades places with the namesake that would beat it.
void let_root_types_win(const Dict& dict, std::vector<TypeIndex>& order) {
  IntegerMap<TypeId, TypeId> winners;
  std::vector<TypeId> beaten;
  for (const Type type : dict.own_types()) {
    const Namespace space = type.record().name_space();
    if (space == Namespace::none || !*type.name() || type.kind() == Kind::forward ||
        type.kind() == Kind::function)
      continue;
    const TypeId holder = dict.indexes().names(space).find(type.name());
    if (!holder || (is_number(type.kind()) ? type.id() >= holder : type.id() <= holder))
      continue;
    TypeId& winner = winners[holder];
    if (!winner)
      beaten.push_back(holder);
    if (!winner || !is_number(type.kind()))
      winner = type.id();
  }
  for (const TypeId holder : beaten)
    std::swap(order[dict.own(holder).index.value],
              order[dict.own(winners.find(holder)).index.value]);
}

std::vector<TypeIndex> order_types(const Dict& dict) {
  std::vector<TypeIndex> order = own_order(dict);
  if (!dict.traits().names_repeat)
    let_root_types_win(dict, order);
  // Signatures go back into the function section, unless later types may refer to them.
  order.resize(dict.types().count_without_unlisted_tail());
  return order;
}

/// Qualifiers that add nothing to an array, and bit-fields that differ only in a typedef.
std::vector<StandIn> find_repeats(const Dict& dict) {
  std::vector<StandIn> repeats;
  if (dict.traits().names_repeat)
    return repeats;
  std::map<BitField, TypeIndex> bit_fields;
  for (const Type type : dict.own_types()) {
    TypeIndex other = type.index;
    if (type.kind() == Kind::slice)
      other = bit_fields.emplace(BitField::of(type), type.index).first->second;
    else if (const TypeId beneath = without_repeated_qualifiers(dict, type.id());
             beneath != type.id() && without_repeated_qualifiers(dict, beneath) == beneath)
      other = dict.own(beneath).index;
    if (other != type.index)
      repeats.push_back({type.index, other});
  }
  return repeats;
}

std::vector<TypeIndex> order_needed_types(const Dict& dict) {
  std::vector<TypeIndex> order = order_types(dict);
  if (dict.traits().names_repeat)
    return order;
  std::vector<bool> is_cited(dict.types().size());
  for (const Record record : dict.types().records())
    record.for_each_id_field([&](size_t field) {
      if (const TypeId id = record.id_in(field); dict.owns(id))
        is_cited[dict.own(id).index.value] = true;
    });
  std::erase_if(order, [&](TypeIndex index) {
    return dict.at(index).kind() == Kind::function && !is_cited[index.value];
  });
  return order;
}

void add_slice_offsets(Type container, std::byte* copy) {
  const Record record = container.record();
  for (uint32_t at = 0; at < record.vlen(); ++at)
    if (const Result<Type> type = resolve(*container.owner, record.member(at).type);
        type && type->kind() == Kind::slice) {
      Member member = Record(copy).member(at);
      member.bit_offset += type->record().slice().offset;
      write_member(copy + record.head_size() + at * Record::member_size(record.size()), member,
                   record.size());
    }
}

void put_enum(Type type, uint32_t count, uint64_t size, Rewriter& out) {
  out.add({type.record().name(), Kind::enumeration, type.is_root(), count, size},
          {type.record().payload(), count * sizeof(Enumerator)});
}

/// A dict of this family is written back as it is, unless it is to be compared with another.
bool keeps_spelling(const Dict& owner, const Dict& dict, const WriteRequest& request) {
  if (&owner != &dict && request.refinements.appends)
    return true;
  return dict.traits().names_repeat && (!request.parent || request.parent == dict.parent());
}

} // namespace

void put_record(Type type, Rewriter& out) {
  if (type.kind() == Kind::slice)
    return put_slice(type, out);
  std::byte* copy = out.copy(type);
  out.clear(Flag::unlisted);
  if (has_members(type.kind()))
    add_slice_offsets(type, copy);
  if (type.kind() == Kind::function)
    store(copy + Record::name_field, StringRef());
}

Fitting fitting_for(const Dict& dict, const WriteRequest& request, const Dialect& dialect) {
  const Refinements& wanted = request.refinements;
  const auto put = [&](Type type, Rewriter& out) {
    const Record record = type.record();
    const bool is_own = type.owner == &dict;
    const uint32_t most = dialect.records.max_vlen();
    if (is_number(type.kind()) && !keeps_spelling(*type.owner, dict, request))
      put_number(type, out);
    else if (is_own && wanted.empties_enums && type.kind() == Kind::forward &&
             record.name_space() == Namespace::enums)
      put_enum(type, 0, 4, out);
    else if (wanted.cuts_enums && type.kind() == Kind::enumeration && record.vlen() > most)
      put_enum(type, most, record.size(), out);
    else
      put_record(type, out);
    if (const auto& extra = wanted.extra_member; is_own && extra && extra->container == type.id())
      out.add_member({out.add_name(extra->name), extra->type, extra->bit_offset});
  };
  Fitting fitting{&dialect == &v2 ? "CTF version 2" : "CTF version 3",
                  dialect.ids,
                  family_traits,
                  wanted.is_lean ? order_needed_types : order_types,
                  put,
                  wanted.is_lean ? find_repeats : nullptr};
  fitting.traits.stored_sizes_in_bits = dict.traits().stored_sizes_in_bits && &dialect == &v2;
  return fitting;
}

} // namespace ctf::sun
