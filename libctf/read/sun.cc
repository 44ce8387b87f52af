#include "read/sun.h"

#include "read/decode.h"
#include "support/reader.h"

namespace ctf {
namespace {

/// Sun records are always decoded into the dict's own memory.
void patch(Record record, size_t field, uint32_t value) {
  store(const_cast<std::byte*>(record.data()) + field, value);
}

Buffer decode_objects(Bytes section, const RecordFormat& format, endian order) {
  Reader reader(section, order, "data object section");
  Buffer words;
  while (!reader.at_end()) {
    reader.begin_record();
    words.put(read_field(reader, format));
  }
  return words;
}

/// OpenBSD marks no type as root, and gives the sizes of numbers in bits.
bool is_from_openbsd(const Dict& dict) {
  bool has_numbers = false;
  for (const Record record : dict.records) {
    if (record.is_root() ||
        (is_number(record.kind()) && record.size() != record.encoding().cte_bits))
      return false;
    has_numbers |= is_number(record.kind()) && record.size() != 0;
  }
  return has_numbers && dict.dialect->records.narrow;
}

/// A child need not name its parent: its references give it away.
bool refers_to_child_ids(const Dict& dict) {
  bool found = false;
  for (const Record record : dict.records)
    record.for_each_id_field(
        [&](size_t field) { found |= !dict.is_parent_id(record.word(field)); });
  return found;
}

void normalise_records(Dict& dict) {
  dict.is_from_openbsd = is_from_openbsd(dict);
  for (const Record record : dict.records) {
    if (dict.is_from_openbsd && is_number(record.kind()))
      patch(record, Record::size_field, (record.encoding().cte_bits + 7) / 8);
    if (record.kind() == Kind::forward && record.name_space() == Namespace::ordinary &&
        !record.has_long_head()) {
      patch(record, Record::size_field, CTF_K_STRUCT);
      patch(record, Record::info_field, record.info() | Record::note_bit);
    }
  }
}

/// Callers expect a function symbol to have a type, so each signature becomes one.
void add_signature_types(Dict& dict) {
  const RecordFormat& format = dict.dialect->records;
  Reader reader(dict.sections[function_section], dict.header.order, "function info section");
  Buffer records;
  Buffer slots;
  std::vector<size_t> starts;
  while (!reader.at_end()) {
    reader.begin_record();
    const size_t entry = reader.offset();
    const uint32_t info = read_field(reader, format);
    const uint32_t kind = info >> format.kind_shift();
    const uint32_t count = info & format.max_vlen();
    if (kind == CTF_K_UNKNOWN && count == 0) {
      slots.put<TypeId>(0);
      continue;
    }
    if (kind != CTF_K_FUNCTION)
      fail_corrupt("function info section", entry, "entry is not a function");
    slots.put(dict.id_at(dict.records.size() + starts.size()));
    starts.push_back(records.size());
    const RecordHead head{0, Kind::function, false, count, read_field(reader, format)};
    head.write(records.extend(head.length()));
    if (const Record added(records.data() + starts.back()); info & format.root_bit())
      patch(added, Record::info_field, added.info() | Record::note_bit);
    for (uint32_t at = 0; at < round_up(count, 2); ++at)
      records.put<TypeId>(at < count ? read_field(reader, format) : 0);
  }

  const Bytes held = dict.hold(std::move(records));
  for (const size_t start : starts)
    dict.records.emplace_back(&held[start]);
  dict.signature_types = starts.size();
  dict.stored_types = dict.records.size();
  dict.sections[function_section] = dict.hold(std::move(slots));
}

} // namespace

void decode_sun_sections(Dict& dict) {
  auto& sections = dict.sections;
  const RecordFormat& format = dict.dialect->records;
  const endian order = dict.header.order;
  sections[label_section] = dict.hold(decode_words(sections[label_section], order));
  sections[object_section] = dict.hold(decode_objects(sections[object_section], format, order));
  sections[type_section] = dict.hold(decode_types(sections[type_section], format, order));
}

void finish_sun_dict(Dict& dict) {
  if (refers_to_child_ids(dict))
    dict.become_child();
  normalise_records(dict);
  add_signature_types(dict);
}

} // namespace ctf
