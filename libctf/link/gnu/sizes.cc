// GNU adds members one by one, growing the struct to hold each at its byte offset plus its type's
// size. That is too much for a bit-field, and takes a pointer's size from the host. A nested struct
// counts at the size that it has reached so far.
#include "link/gnu/emit.h"
#include "support/limits.h"

namespace ctf {
namespace {

class GnuSizer {
public:
  GnuSizer(const Link& link, Outputs& outputs) : link_(link), outputs_(outputs) {}

  void fill(const PlannedStruct& placed) {
    const bool in_parent = placed.child == PlannedStruct::in_parent;
    output_ = in_parent ? &outputs_.parent : &outputs_.children[placed.child];
    Record& record = *find(in_parent ? placed.id_in_parent : output_->ids[placed.place_in_child]);
    int64_t size = static_cast<int64_t>(record.size());
    for (uint32_t at = 0; at < record.vlen(); ++at) {
      const Member member = record.member(at);
      budget_ = limits::gnu_alignment_steps;
      const uint64_t member_size = has_alignment(member.type) ? size_of(member.type) : 0;
      size = std::max(
          size, static_cast<int64_t>(static_cast<int32_t>(member.bit_offset) / 8 + member_size));
    }
    if (size >= 0 && static_cast<uint64_t>(size) > record.size())
      resize(record, size);
    filled_[reinterpret_cast<uintptr_t>(record.data())] = true;
  }

private:
  /// Null for type 0, and for those that the dict had before the link.
  Record* find(TypeId id) const {
    if (!wide_ids.in_parent_range(id))
      return &output_->extension.records[wide_ids.as_child().index_of(id).value];
    const size_t earlier = link_.output.types().size();
    const size_t index = wide_ids.index_of(id).value;
    return id && index >= earlier ? &outputs_.parent.extension.records[index - earlier] : nullptr;
  }

  /// Strips aliases and arrays, multiplying `count` by the bounds.
  const Record* element_of(TypeId id, uint64_t& count) const {
    const Record* record = find(id);
    for (unsigned links = 0; record && links < limits::depth; ++links) {
      if (is_alias(record->kind())) {
        record = find(record->reference());
      } else if (record->kind() == Kind::array) {
        count *= record->array().count;
        record = find(record->array().element);
      } else {
        return record->kind() == Kind::forward || record->kind() == Kind::unknown ? nullptr
                                                                                  : record;
      }
    }
    return nullptr;
  }

  uint64_t size_of(TypeId id) const {
    uint64_t count = 1;
    const Record* record = element_of(id, count);
    if (!record || record->kind() == Kind::function)
      return 0;
    return count * (record->kind() == Kind::pointer ? link_.output.pointer_size() : record->size());
  }

  /// GNU gives a member no size if it cannot align it.
  bool has_alignment(TypeId id) {
    uint64_t count = 1;
    const Record* record = element_of(id, count);
    if (!record || !has_members(record->kind()) ||
        !filled_.find(reinterpret_cast<uintptr_t>(record->data())))
      return record != nullptr;
    const uint32_t asked =
        record->kind() == Kind::union_ ? record->vlen() : std::min(record->vlen(), 1U);
    for (uint32_t at = 0; at < asked && budget_ > 0; ++at) {
      --budget_;
      if (!has_alignment(record->member(at).type))
        return false;
    }
    return true;
  }

  void resize(Record& record, uint64_t size) {
    RecordHead head = RecordHead::of(record);
    head.size = size;
    Buffer& copy = output_->extension.storage.emplace_back(head.container_length());
    write_container(copy.data(), head, record);
    record = Record(copy.data());
  }

  const Link& link_;
  Outputs& outputs_;
  Output* output_ = nullptr;
  IntegerMap<uint64_t, bool> filled_;
  unsigned budget_ = 0;
};

} // namespace

void apply_gnu_sizes(const Link& link, const Plan& plan, Outputs& outputs) {
  GnuSizer sizer(link, outputs);
  for (const PlannedStruct& placed : plan.structs)
    sizer.fill(placed);
}

} // namespace ctf
