#include "model/indexes.h"

#include "model/dict.h"
#include "model/name_rules.h"

namespace ctf {
namespace {

/// Calls `visit(type, name)` for the types of a name space that can be found, in order, until it
/// returns false.
template <class Visit> void for_each_named(const Dict& dict, Namespace space, Visit visit) {
  // The top bits of a record's info word are its kind and whether it is root, so one shift of a
  // mask tests both the name space and is_findable.
  constexpr unsigned root_shift = 25;
  static_assert(kind_count * 2 <= 64);
  const uint64_t root_or_not = dict.traits().names_repeat ? 0b11 : 0b10;
  uint64_t wanted = 0;
  for (unsigned kind = 0; kind < kind_count; ++kind)
    if (Kind(kind) == Kind::forward || namespace_of(Kind(kind)) == space)
      wanted |= root_or_not << 2 * kind;

  // A batch is gathered without a branch, as kinds follow each other unpredictably, and its
  // names are fetched together.
  constexpr size_t batch_size = 256;
  const std::span<const Record> records = dict.types().records();
  for (size_t next = 0; next < records.size();) {
    std::array<uint32_t, batch_size> batch;
    size_t count = 0;
    for (const size_t end = std::min(next + batch_size, records.size()); next < end; ++next) {
      batch[count] = next;
      count += wanted >> (records[next].word(Record::info_field) >> root_shift) & 1;
    }
    for (size_t at = 0; at < count; ++at)
      dict.strings().prefetch(records[batch[at]].name());
    for (size_t at = 0; at < count; ++at)
      if (const Type type = dict.at(TypeIndex(batch[at]));
          type.record().name_space() == space && *type.name() && !visit(type, type.name()))
        return;
  }
}

bool wins_name(const Dict& dict, Record later, TypeId holder) {
  return !holder || takes_name(dict.traits(), later, dict.own(holder).record());
}

void offer_name(TypeId& holder, Type type) {
  if (wins_name(*type.owner, type.record(), holder))
    holder = type.id();
}

} // namespace

size_t Indexes::type_count() const { return dict_.types().size(); }

void Indexes::index_names(Namespace space, NameIndex& map) const {
  std::vector<TypeIndex> named;
  for_each_named(dict_, space, [&](Type type, const char*) {
    named.push_back(type.index);
    return true;
  });
  map.start(dict_.strings(), named.size());
  for (const TypeIndex index : named) {
    const Type type = dict_.at(index);
    offer_name(map.claim(type.record().name(), type.record()), type);
  }
}

TypeId Indexes::find_name_unindexed(Namespace space, const HashedName& name) const {
  if (name.text.empty() || has_scanned_.exchange(true))
    return names(space).find(name);
  TypeId holder;
  for_each_named(dict_, space, [&](Type type, const char* text) {
    if (*text != name.text[0] || text != name.text)
      return true;
    offer_name(holder, type);
    return !dict_.traits().first_is_root || type.kind() == Kind::forward || is_number(type.kind());
  });
  return holder;
}

Indexes::Enumerators& Indexes::built_enumerators() const {
  return enumerators_.get([this](Enumerators& into) {
    into.first_enum.start(dict_.strings());
    into.repeated.start(dict_.strings());
    for (const Type type : dict_.own_types()) {
      const Record record = type.record();
      if (record.kind() != Kind::enumeration || !is_findable(dict_.traits(), record))
        continue;
      for (uint32_t position = 0; position < record.vlen(); ++position) {
        const StringRef name = record.enumerator(position).name;
        TypeId& first = into.first_enum.claim(name, record);
        (first ? into.repeated.claim(name, record) : first) = type.id();
      }
    }
  });
}

IntegerMap<TypeId, TypeId>& Indexes::built_pointers() const {
  return pointers_.get([this](IntegerMap<TypeId, TypeId>& map) {
    for (const Type type : dict_.own_types())
      if (type.kind() == Kind::pointer && type.record().reference())
        map[type.record().reference()] = type.id();
  });
}

const Derivations& Indexes::derivations() const {
  const Dict* parent = dict_.parent();
  assert(!parent || !parent->is_child());
  Derivations& index = derivations_.get([](Derivations&) {});
  index.catch_up(dict_, parent ? &parent->indexes().derivations() : nullptr);
  return index;
}

const EnumLists* Indexes::enum_lists() const {
  constexpr uint32_t scans_worth_an_index = 8;
  if (!enum_lists_.peek() && enum_scans_++ < scans_worth_an_index)
    return nullptr;
  return &enum_lists_.get([this](EnumLists& lists) {
    for (const Type type : dict_.own_types())
      for (uint32_t at = 0; type.kind() == Kind::enumeration && at < type.record().vlen(); ++at)
        lists.add(type, dict_.strings()[type.record().enumerator(at).name]);
  });
}

const Indexes::Labels& Indexes::labels() const {
  return labels_.get([this](Labels& into) {
    const Column<StringRef>& names = dict_.labels().names;
    into.ordinals.reserve(names.size());
    for (; into.readable < names.size(); ++into.readable) {
      const char* name = dict_.strings().find(names[into.readable]);
      if (!name)
        break;
      if (uint32_t& ordinal = into.ordinals[name]; ordinal == 0)
        ordinal = into.readable + 1;
    }
  });
}

void Indexes::MemberIndexes::set(TypeIndex index, MemberIndex built) {
  const std::atomic_ref page(pages[index.value / page_size]);
  if (!page.load())
    page.store(new (blocks.allocate(sizeof(Page), alignof(Page))) Page());
  (*page.load())[index.value % page_size].store(built, std::memory_order_release);
}

MemberIndex Indexes::build_members(TypeIndex index) const {
  MemberIndexes& all = members_.get([this](MemberIndexes& fresh) {
    fresh.pages.resize(type_count() / MemberIndexes::page_size + 1);
  });
  const std::lock_guard lock(all.building);
  if (!all.find(index))
    all.set(index, MemberIndex::build(dict_.types()[index], dict_.strings(), all.blocks));
  return all.find(index);
}

void Indexes::set_name(NameIndex& map, StringRef name, TypeId id, Record record) {
  TypeId& held = map.claim(name, record);
  name_changes_.push_back({&map, name, held});
  held = id;
}

void Indexes::expect_type(TypeId id, Record record) {
  note_change();
  const size_t count = type_count() + 1;
  if (MemberIndexes* all = members_.peek();
      all && all->pages.size() <= count / MemberIndexes::page_size)
    all->pages.push_back(nullptr);
  if (auto* cells = alignments_.peek(); cells && cells->size() < count)
    cells->resize(count);

  if (record.name() && record.name_space() != Namespace::none &&
      is_findable(dict_.traits(), record)) {
    NameIndex& map = built_names(record.name_space());
    // As in GNU, a root type that is added always takes its name.
    if (record.is_root() || wins_name(dict_, record, map.find(dict_.strings()[record.name()])))
      set_name(map, record.name(), id, record);
  }
  if (record.kind() == Kind::pointer && record.reference()) {
    TypeId& held = built_pointers()[record.reference()];
    pointer_changes_.push_back({record.reference(), held});
    held = id;
  }
}

void Indexes::expect_enumerator(Type type, StringRef name) {
  if (EnumLists* lists = enum_lists_.peek())
    lists->add(type, dict_.strings()[name]);
  if (!is_findable(dict_.traits(), type.record()))
    return;
  Enumerators& known = built_enumerators();
  const TypeId first = known.first_enum.find(dict_.strings()[name]);
  if (first)
    set_name(known.repeated, name, type.id(), type.record());
  if (!first || type.id() < first)
    set_name(known.first_enum, name, type.id(), type.record());
}

void Indexes::restore(const Mark& mark) noexcept {
  for (; name_changes_.size() > mark.names; name_changes_.pop_back())
    name_changes_.back().map->existing(name_changes_.back().name) = name_changes_.back().old_value;
  for (; pointer_changes_.size() > mark.pointers; pointer_changes_.pop_back())
    pointers_.peek()->existing(pointer_changes_.back().target) = pointer_changes_.back().old_value;
}

void Indexes::note_last_item(TypeIndex index) noexcept {
  note_change();
  if (MemberIndexes* all = members_.peek())
    if (MemberIndex built = all->find(index))
      if (!built.try_append(dict_.types()[index], dict_.strings()))
        forget_items(index);
}

void Indexes::forget_items(TypeIndex index) noexcept {
  if (MemberIndexes* all = members_.peek(); all && all->find(index))
    all->set(index, MemberIndex());
}

void Indexes::expect_reversal(TypeIndex index, const RecordHead& old) noexcept {
  const Record record = dict_.types()[index];
  if (record.kind() == Kind::array)
    return forget_array(index);
  MemberIndexes* all = members_.peek();
  if (MemberIndex built = all ? all->find(index) : MemberIndex();
      built && old.kind == record.kind())
    built.truncate(record, dict_.strings(), old.vlen);
  else
    forget_items(index);
}

void Indexes::forget_type(TypeIndex index) noexcept {
  forget_items(index);
  if (const Catalog* lists = catalog_.peek(); lists && lists->covers(index))
    catalog_.reset();
  if (Derivations* derived = derivations_.peek())
    derived->forget_type(index);
  if (AliasEnds* ends = alias_ends_.peek()) {
    const TypeId id = dict_.ids().id_at(index);
    if (id <= ends->cited_ahead)
      alias_ends_.reset();
    else if (ends->known.find(id))
      ends->known.existing(id).reset();
  }
}

void Indexes::forget_array(TypeIndex index) noexcept {
  if (Derivations* derived = derivations_.peek())
    derived->forget_array(index);
}

void Indexes::forget_all() noexcept {
  note_change();
  for (Lazy<NameIndex>& names : names_)
    names.reset();
  enumerators_.reset();
  pointers_.reset();
  members_.reset();
  inner_members_.reset();
  alias_ends_.reset();
  catalog_.reset();
  details_.reset();
  derivations_.reset();
  enum_lists_.reset();
  alignments_.reset();
  name_changes_.clear();
  pointer_changes_.clear();
}

bool Indexes::is_depended_on(TypeIndex index) const noexcept {
  const auto* cells = alignments_.peek();
  return cells && (*cells)[index].value >> alignment_bits == dict_.layout_epoch();
}

std::optional<TypeId> Indexes::end_of_aliases(TypeId id) const {
  AliasEnds& ends = alias_ends_.get([](AliasEnds&) {});
  const std::lock_guard lock(ends.mutex);
  std::vector<TypeId> chain;
  std::optional<TypeId> end;
  for (; chain.size() <= type_count(); id = dict_.own(id).record().reference()) {
    if (!dict_.owns(id) || !is_alias(dict_.own(id).kind())) {
      end = id;
      break;
    }
    if (const auto known = ends.known.find(id)) {
      end = *known;
      break;
    }
    chain.push_back(id);
    if (const TypeId next = dict_.own(id).record().reference(); next > id)
      ends.cited_ahead = std::max(ends.cited_ahead, next);
  }
  for (const TypeId link : chain)
    ends.known[link].emplace(end);
  return end;
}

} // namespace ctf
