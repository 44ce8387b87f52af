#include "dedup/region.h"

namespace ctf {

Region::Region(const Classification& all) : all_(all), extents_(all.classes.size()) {
  std::vector<bool> is_defined(all.classes.size());
  bool has_rivals = false;
  for (const TypeClass& type : std::span(all.classes).subspan(1)) {
    all_occurrences_ += type.count;
    if (const ClassId tag = type.key->tag) {
      has_rivals |= is_defined[tag];
      extents_[tag] = is_defined[tag] ? end_of_way : outside;
      is_defined[tag] = true;
    }
  }
  if (has_rivals)
    take_in_citers(false);
}

void Region::grow(std::span<const ClassId> classes) {
  constexpr unsigned scanned_for_one_compared = 32;
  spent_ += occurrences_ + extents_.size() + all_occurrences_ / scanned_for_one_compared;
  for (const ClassId id : classes) {
    const ClassId tag = all_.classes[id].key->tag;
    extents_[tag != 0 ? tag : id] = end_of_way;
  }
  // The next step would cost at least a pass over the classes.
  const bool opens_all = spent_ + extents_.size() > all_occurrences_;
  if (opens_all)
    for (const TypeClass& type : std::span(all_.classes).subspan(1))
      if (type.key->tag != 0)
        extents_[type.key->tag] = end_of_way;
  take_in_citers(opens_all);
}

/// Classes are numbered after what they cite, so one ascending pass reaches them all.
void Region::take_in_citers(bool opens_all) {
  occurrences_ = 0;
  for (ClassId id = 1; id < extents_.size(); ++id) {
    const TypeClass& type = all_.classes[id];
    const Record record = type.record();
    uint64_t beyond = 0;
    record.for_each_id_field([&](size_t field) {
      beyond += std::max<uint8_t>(extents_[Citation{record.word(field)}.target()], border) - border;
    });
    uint8_t& extent = extents_[id];
    if (is_open(type.key->tag))
      extent = end_of_way;
    else if (beyond != 0 && !has_members(record.kind()))
      extent = std::min<uint64_t>(end_of_way + beyond + record.id_fields().size() / 8, long_way);
    else if (beyond != 0)
      extent = std::max<uint8_t>(extent, opens_all ? end_of_way : border);
    occurrences_ += extent != outside ? type.count : 0;
  }
}

} // namespace ctf
