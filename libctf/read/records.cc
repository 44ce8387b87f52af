#include "read/records.h"

#include "support/reader.h"

namespace ctf {
namespace {

[[gnu::noinline]] void check_root_name(const Strings& strings, Record record) {
  if (!record.is_root() || record.name_space() == Namespace::none || strings.find(record.name()))
    return;
  const bool lacks_table = Strings::is_external(record.name()) && !strings.external().exists();
  fail(lacks_table ? ECTF_STRTAB : ECTF_BADNAME);
}

} // namespace

void take_records(Bytes section, Kind last_kind, DictParts& parts) {
  const size_t stored_strings = parts.strings.stored().size();
  const std::byte* const end = section.data() + section.size();
  constexpr size_t typical_record = 24;
  Table<Record> records;
  records.reserve(section.size() / typical_record);
  for (const std::byte* at = section.data(); at != end;) {
    const Record record(at);
    const size_t room = end - at;
    // The processor's own prefetching stops at each page.
    __builtin_prefetch(at + std::min<size_t>(room, 1024));
    const bool has_head =
        room >= Record::long_head || (room >= Record::short_head && !record.has_long_head());
    if (has_head && record.kind() > last_kind) [[unlikely]]
      fail_bad_kind(static_cast<unsigned>(record.kind()));
    const size_t length = has_head ? record.length() : SIZE_MAX;
    if (length > room) [[unlikely]]
      fail_corrupt("type section", at - section.data(), "record overruns the section");
    if (record.name().value >= stored_strings) [[unlikely]]
      check_root_name(parts.strings, record);
    // Passing `record` by reference would keep it out of a register.
    records.push_back(Record(at));
    at += length;
  }
  if (records.size() > parts.ids.as_parent().capacity())
    fail_corrupt("type section", 0, "more types than the format has IDs for");
  // A link holds thousands of small dicts at once.
  if (constexpr size_t small_dict = 8192; records.size() < small_dict)
    records.shrink_to_fit();
  parts.form.ids = {parts.ids.id_at({}).value, static_cast<uint32_t>(records.size())};
  parts.records = std::move(records);
  parts.record_bytes = section;
}

void fail_bad_kind(unsigned kind) { fail(ECTF_CORRUPT, "detected invalid CTF kind: %x", kind); }

} // namespace ctf
