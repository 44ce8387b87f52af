#include "model/indexes.h"

#include "model/dict.h"

namespace ctf {
namespace {

/// Whether a later type takes a name from its holder.
bool takes_name(Record later, Record holder) {
  if (later.kind() == Kind::forward)
    return false;
  if (!is_number(later.kind()) || !is_number(holder.kind()))
    return true;
  // Old producers describe bit-fields as narrow integers under the name of the full type.
  const ctf_encoding_t challenger = later.encoding();
  const ctf_encoding_t held = holder.encoding();
  if ((challenger.cte_offset == 0) != (held.cte_offset == 0))
    return challenger.cte_offset == 0;
  return challenger.cte_bits > held.cte_bits;
}

} // namespace

size_t Indexes::type_count() const { return dict_.records.size(); }

void Indexes::index_names(Namespace space, NameMap& map) const {
  std::vector<uint32_t> named;
  for (uint32_t index = 0; index < dict_.records.size(); ++index) {
    const Record record = dict_.records[index];
    if (record.name_space() == space && record.is_root() && record.name() != 0)
      named.push_back(index);
  }
  map.reserve(named.size());
  for (const uint32_t index : named) {
    const Record record = dict_.records[index];
    const char* name = dict_.strings[record.name()];
    if (!*name)
      continue;
    TypeId& holder = map[name];
    if (holder == 0 || takes_name(record, dict_.own(holder).record))
      holder = dict_.id_at(index);
  }
}

Indexes::Enumerators& Indexes::enumerators() const {
  return enumerators_.get([this](Enumerators& into) {
    for (uint32_t index = 0; index < dict_.records.size(); ++index) {
      const Record record = dict_.records[index];
      if (record.kind() != Kind::enumeration || !record.is_root())
        continue;
      for (uint32_t position = 0; position < record.vlen(); ++position) {
        const HashedName name = dict_.strings[record.enumerator(position).cte_name];
        if (TypeId& first = into.first_enum[name]; first == 0)
          first = dict_.id_at(index);
        else
          into.repeated[name] = 1;
      }
    }
  });
}

IntegerMap<TypeId>& Indexes::pointers() const {
  return pointers_.get([this](IntegerMap<TypeId>& map) {
    for (uint32_t index = 0; index < dict_.records.size(); ++index) {
      const Record record = dict_.records[index];
      if (record.kind() == Kind::pointer && record.reference() != 0)
        map[record.reference()] = dict_.id_at(index);
    }
  });
}

Indexes::MemberIndexes::~MemberIndexes() {
  for (const MemberIndex* index : by_type)
    delete index;
}

const MemberIndex& Indexes::members(uint32_t index) const {
  MemberIndexes& all = members_.get([this](MemberIndexes& fresh) { cover(fresh.by_type); });
  const std::atomic_ref slot(all.by_type[index]);
  if (const MemberIndex* built = slot.load(std::memory_order_acquire)) [[likely]]
    return *built;
  const std::lock_guard lock(all.building);
  if (!slot.load())
    slot.store(new MemberIndex(dict_.records[index], dict_.strings));
  return *slot.load();
}

} // namespace ctf
