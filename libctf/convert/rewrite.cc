#include "convert/rewrite.h"

namespace ctf {

std::byte* Rewriter::append(Record record) {
  starts_.push_back(records_.size());
  std::byte* to = records_.extend(record.length());
  std::memcpy(to, record.data(), record.length());
  return to;
}

std::byte* Rewriter::copy(Type type) {
  const Record record = type.record();
  std::byte* to = append(record);
  record.for_each_id_field([&](size_t field) { store(to + field, new_id_(record.id_in(field))); });
  if (record.is_root() && !type.is_root()) {
    RecordHead head = RecordHead::of(record);
    head.is_root = false;
    store(to + Record::info_field, head.info_word());
  }
  parts_.facts.copy(last(), type.owner->types().facts(), type.index);
  return to;
}

std::byte* Rewriter::add(const RecordHead& head, Bytes payload) {
  starts_.push_back(records_.size());
  head.write(records_.extend(head.length()));
  records_.append(payload);
  return records_.data() + starts_.back();
}

void Rewriter::adopt(Type type) {
  const Record record = type.record();
  std::byte* to = append(record);
  record.for_each_name_field([&](size_t field) {
    store(to + field, add_own_name(type.owner->strings()[record.name_in(field)]));
  });
  parts_.facts.copy_flags(last(), type.owner->types().facts(), type.index);
}

void Rewriter::add_member(Member member) {
  RecordHead head = RecordHead::of(Record(records_.data() + starts_.back()));
  if (head.vlen++ == CTF_MAX_VLEN)
    fail(ECTF_DTFULL);
  head.write(records_.data() + starts_.back());
  member.type = new_id_(member.type);
  write_member(records_.extend(Record::member_size(head.size)), member, head.size);
}

StringRef Rewriter::add_name(const char* text) {
  if (!*text)
    return {};
  names_.push_back(text);
  return Strings::added_ref(source_.strings().added_count() + names_.size() - 1);
}

DictRef Rewriter::finish(IdSpace ids, const Traits& traits) {
  parts_.ids = ids;
  parts_.traits = traits;
  parts_.strings = source_.strings().borrowed();
  parts_.strings.make_room(names_.size());
  parts_.strings.add_all(std::move(names_));
  const Bytes held = parts_.hold(std::move(records_));
  parts_.records.reserve(starts_.size());
  for (const size_t start : starts_)
    parts_.records.emplace_back(&held[start]);
  return DictRef::create(std::move(parts_));
}

} // namespace ctf
