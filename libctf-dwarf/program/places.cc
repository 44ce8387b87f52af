#include "program/places.h"

#include "container/file_source.h"

namespace ctf::dwarf {

// These two machines mark code in their short instructions by an odd address.
PlaceIndex::PlaceIndex(uint16_t machine, std::span<const UnitOutput> units)
    : code_mask_(machine == EM_ARM || machine == EM_MIPS ? ~uint64_t{1} : UINT64_MAX) {
  std::vector<Offer> placed;
  for (uint32_t unit = 0; unit < units.size(); ++unit)
    for (const Candidate& candidate : units[unit].candidates)
      if (candidate.standing == Candidate::Standing::placed)
        placed.push_back({&candidate, unit});
  by_place_.reserve(placed.size());
  constexpr size_t ahead = 8;
  for (size_t at = 0; at < placed.size(); ++at) {
    if (at + ahead < placed.size())
      by_place_.prefetch(key_of(placed[at + ahead], Depth::place).hash());
    add(placed[at]);
  }
}

uint32_t PlaceIndex::Key::hash() const {
  uint64_t sum = hash_integer(hash_integer(space) + offset);
  for (const std::string_view text : {name, file})
    if (!text.empty())
      sum = hash_bytes(text.data(), text.size(), sum);
  return sum;
}

PlaceIndex::Key PlaceIndex::key_of(Offer offer, Depth depth) const {
  Key key = key_of(offer.candidate->place, offer.candidate->is_function);
  if (depth >= Depth::name)
    key.name = offer.candidate->name;
  if (depth >= Depth::file)
    key.file = offer.candidate->file;
  return key;
}

PlaceIndex::Group& PlaceIndex::claim(FlatTable<Group>& table, Offer offer, Depth depth) {
  const Key key = key_of(offer, depth);
  Group& group =
      table.claim(key.hash(), [&](const Group& held) { return key_of(held.first, depth) == key; });
  if (!group.used())
    group.first = offer;
  return group;
}

const PlaceIndex::Group* PlaceIndex::find(const FlatTable<Group>& table, const Key& key,
                                          Depth depth) const {
  return table.find(key.hash(),
                    [&](const Group& held) { return key_of(held.first, depth) == key; });
}

void PlaceIndex::add(Offer offer) {
  Group* group = &claim(by_place_, offer, Depth::place);
  if (group->first.candidate != offer.candidate &&
      std::strcmp(group->first.candidate->name, offer.candidate->name) != 0) {
    group->has_other_names = true;
    group = &claim(by_name_, offer, Depth::name);
  }
  if (group->first.candidate == offer.candidate)
    return;
  for (const Offer each : {group->has_several() ? Offer() : group->first, offer})
    if (each.candidate && !each.candidate->is_external)
      join(claim(by_file_, each, Depth::file), each);
  join(*group, offer);
}

void PlaceIndex::join(Group& group, Offer offer) {
  if (group.first.candidate == offer.candidate)
    return;
  later_.push_back({offer, group.latest});
  group.latest = later_.size();
}

const PlaceIndex::Group* PlaceIndex::at(Place place, bool is_function) const {
  return find(by_place_, key_of(place, is_function), Depth::place);
}

const PlaceIndex::Group* PlaceIndex::named(const Group& all, std::string_view name) const {
  const char* first_name = all.first.candidate->name;
  if (std::strncmp(first_name, name.data(), name.size()) == 0 && !first_name[name.size()])
    return &all;
  Key key = key_of(all.first, Depth::place);
  key.name = name;
  return all.has_other_names ? find(by_name_, key, Depth::name) : nullptr;
}

const PlaceIndex::Group* PlaceIndex::in_file(const Group& group, std::string_view file) const {
  Key key = key_of(group.first, Depth::name);
  key.file = last_part(file);
  return find(by_file_, key, Depth::file);
}

} // namespace ctf::dwarf
