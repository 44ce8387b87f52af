#include "model/indexes.h"

#include "model/dict.h"

namespace ctf {
namespace {

/// Whether a later type takes a name from its holder.
bool takes_name(const Dialect& dialect, Record later, Record holder) {
  if (later.kind() == Kind::forward)
    return false;
  if (!is_number(later.kind()) || !is_number(holder.kind()))
    return true;
  if (dialect.is_sun()) {
    const auto rank = [](Record number) {
      return number.encoding().cte_bits == 0 ? 0 : number.is_bit_field() ? 1 : 2;
    };
    return rank(later) > rank(holder);
  }
  // Old producers describe bit-fields as narrow integers under the name of the full type.
  const ctf_encoding_t challenger = later.encoding();
  const ctf_encoding_t held = holder.encoding();
  if ((challenger.cte_offset == 0) != (held.cte_offset == 0))
    return challenger.cte_offset == 0;
  return challenger.cte_bits > held.cte_bits;
}

/// Calls `visit(type, name)` for the types of a name space that can be found, in order.
template <class Visit> void for_each_named(const Dict& dict, Namespace space, Visit visit) {
  uint32_t kinds = 1U << CTF_K_FORWARD;
  for (unsigned kind = 0; kind <= CTF_K_SLICE; ++kind)
    kinds |= uint32_t{namespace_of(static_cast<Kind>(kind)) == space} << kind;

  const uint32_t hidden_too = dict.dialect->is_sun();

  // A batch is gathered without a branch, as kinds follow each other unpredictably, and its
  // names are fetched together.
  const std::span<const Record> records = dict.records;
  for (uint32_t index = 0; index < records.size();) {
    std::array<uint32_t, 32> batch;
    size_t count = 0;
    for (; index < records.size() && count < batch.size(); ++index) {
      const Record record = records[index];
      batch[count] = index;
      count += kinds >> static_cast<unsigned>(record.kind()) &
               (uint32_t{record.is_root()} | hidden_too) & uint32_t{record.name() != 0};
    }
    for (size_t at = 0; at < count; ++at)
      dict.strings.prefetch(records[batch[at]].name());
    for (size_t at = 0; at < count; ++at)
      if (const Type type = dict.at(batch[at]); type.record().name_space() == space && *type.name())
        visit(type, type.name());
  }
}

void offer_name(TypeId& holder, Type type) {
  if (holder == 0 ||
      takes_name(*type.owner->dialect, type.record(), type.owner->own(holder).record()))
    holder = type.id();
}

} // namespace

size_t Indexes::type_count() const { return dict_.records.size(); }

void Indexes::index_names(Namespace space, NameMap& map) const {
  std::vector<uint32_t> named;
  for_each_named(dict_, space, [&](Type type, const char*) { named.push_back(type.index); });
  map.reserve(named.size());
  for (const uint32_t index : named)
    offer_name(map[dict_.at(index).name()], dict_.at(index));
}

TypeId Indexes::find_name_unindexed(Namespace space, const HashedName& name) const {
  if (name.text.empty() || has_scanned_.exchange(true))
    return names(space).find(name);
  TypeId holder = 0;
  for_each_named(dict_, space, [&](Type type, const char* text) {
    if (*text == name.text[0] && text == name.text)
      offer_name(holder, type);
  });
  return holder;
}

Indexes::Enumerators& Indexes::enumerators() const {
  return enumerators_.get([this](Enumerators& into) {
    for (uint32_t index = 0; index < dict_.records.size(); ++index) {
      const Record record = dict_.records[index];
      if (record.kind() != Kind::enumeration || !(record.is_root() || dict_.dialect->is_sun()))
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

void Indexes::MemberIndexes::set(uint32_t index, MemberIndex built) {
  const std::atomic_ref page(pages[index / 256]);
  if (!page.load())
    page.store(new (blocks.allocate(sizeof(Page), alignof(Page))) Page());
  (*page.load())[index % 256].store(built, std::memory_order_release);
}

MemberIndex Indexes::build_members(uint32_t index) const {
  MemberIndexes& all =
      members_.get([this](MemberIndexes& fresh) { fresh.pages.resize(type_count() / 256 + 1); });
  const std::lock_guard lock(all.building);
  if (!all.find(index))
    all.set(index, MemberIndex::build(dict_.records[index], dict_.strings, all.blocks));
  return all.find(index);
}

void Indexes::make_room() {
  const size_t count = type_count() + 1;
  if (MemberIndexes* all = members_.peek(); all && all->pages.size() <= count / 256)
    all->pages.push_back(nullptr);
  if (Table<AlignmentCell>* cells = alignments_.peek(); cells && cells->size() < count)
    cells->resize(count);
}

void Indexes::note_last_member(uint32_t index) noexcept {
  if (MemberIndexes* all = members_.peek())
    if (MemberIndex built = all->find(index))
      if (!built.try_append(dict_.records[index], dict_.strings))
        forget_members(index);
}

void Indexes::forget_members(uint32_t index) noexcept {
  if (MemberIndexes* all = members_.peek(); all && all->find(index))
    all->set(index, MemberIndex());
}

void Indexes::forget_all() noexcept {
  for (Lazy<NameMap>& names : names_)
    names.reset();
  enumerators_.reset();
  pointers_.reset();
  members_.reset();
  forget_references();
  alignments_.reset();
}

bool Indexes::is_depended_on(uint32_t index) const noexcept {
  const Table<AlignmentCell>* cells = alignments_.peek();
  return cells && (*cells)[index].value >> alignment_bits == dict_.layout_epoch();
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
