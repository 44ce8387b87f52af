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
  uint32_t kinds = 1U << CTF_K_FORWARD;
  for (unsigned kind = 0; kind <= CTF_K_SLICE; ++kind)
    kinds |= uint32_t{namespace_of(static_cast<Kind>(kind)) == space} << kind;

  // Gathered without a branch, as kinds follow each other unpredictably.
  const std::span<const Record> records = dict_.records;
  const auto named = std::make_unique_for_overwrite<uint32_t[]>(records.size() + 1);
  size_t count = 0;
  for (uint32_t index = 0; index < records.size(); ++index) {
    const Record record = records[index];
    named[count] = index;
    count += kinds >> static_cast<unsigned>(record.kind()) & uint32_t{record.is_root()} &
             uint32_t{record.name() != 0};
  }

  map.reserve(count);
  for (size_t at = 0; at < count; ++at) {
    constexpr size_t lookahead = 8;
    if (at + 2 * lookahead < count) {
      __builtin_prefetch(records[named[at + 2 * lookahead]].data());
      __builtin_prefetch(dict_.strings.find(records[named[at + lookahead]].name()));
    }
    const uint32_t index = named[at];
    const Record record = records[index];
    const char* name = dict_.strings[record.name()];
    if (!*name || record.name_space() != space)
      continue;
    TypeId& holder = map[name];
    if (holder == 0 || takes_name(record, dict_.own(holder).record()))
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
  for (MemberIndex* index : by_type)
    if (index)
      std::free(index);
}

const MemberIndex& Indexes::build_members(uint32_t index) const {
  MemberIndexes& all = members_.get([this](MemberIndexes& fresh) { cover(fresh.by_type); });
  const std::atomic_ref slot(all.by_type[index]);
  const std::lock_guard lock(all.building);
  if (!slot.load())
    slot.store(MemberIndex::build(dict_.records[index], dict_.strings).release(),
               std::memory_order_release);
  return *slot.load();
}

std::optional<TypeId> Indexes::end_of_aliases(TypeId id) const {
  AliasEnds& ends = alias_ends_.get([](AliasEnds&) {});
  const std::lock_guard lock(ends.mutex);
  std::vector<TypeId> chain;
  std::optional<TypeId> end;
  for (; chain.size() <= dict_.records.size(); id = dict_.own(id).record().reference()) {
    if (!dict_.owns(id) || !is_alias(dict_.own(id).kind())) {
      end = id;
      break;
    }
    if (const auto known = ends.known.find(id)) {
      end = *known;
      break;
    }
    chain.push_back(id);
  }
  for (const TypeId link : chain)
    ends.known[link].emplace(end);
  return end;
}

} // namespace ctf
