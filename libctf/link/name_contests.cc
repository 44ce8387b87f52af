#include "link/name_contests.h"

namespace ctf {

void NameContests::enter_names_of(const TypeClass& type, ClassId contender, uint64_t score) {
  if (type.kind() == Kind::enumeration)
    type.for_each_enumerator([&](const char* name) { enter(name, contender, score, type.first); });
  else if (bears_ordinary_name(type, inputs_))
    enter(type.key->name(), contender, score, type.first);
}

void NameContests::enter(const char* name, ClassId contender, uint64_t score, Occurrence first) {
  uint32_t& leading = first_entries_[name];
  if (leading == 0) {
    entries_.push_back({contests_++, contender, score, first});
    leading = entries_.size();
    return;
  }
  // Most names have one contender, which is found without the second table.
  uint32_t ordinal = leading;
  if (entries_[leading - 1].contender != contender) {
    uint32_t& later = later_entries_[uint64_t{leading} << 32 | contender];
    if (later == 0) {
      entries_.push_back({entries_[leading - 1].contest, contender, 0, first});
      later = entries_.size();
    }
    ordinal = later;
  }
  Entry& entry = entries_[ordinal - 1];
  entry.score += score;
  entry.first = std::min(entry.first, first);
}

std::vector<ClassId> NameContests::losers() const {
  std::vector<ClassId> losers;
  Table<const Entry*> leaders(contests_);
  for (const Entry& entry : entries_) {
    const Entry*& leader = leaders[entry.contest];
    const Entry* loser = &entry;
    if (!leader || std::tie(leader->score, entry.first) < std::tie(entry.score, leader->first))
      loser = std::exchange(leader, &entry);
    if (loser)
      losers.push_back(loser->contender);
  }
  return losers;
}

} // namespace ctf
