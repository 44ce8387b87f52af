#include "convert/rewrite.h"

#include "query/types.h"

#include <numeric>

namespace ctf {
namespace {

class Rewriter {
public:
  Rewriter(const Dict& source, const Rewrite& plan) : source_(source), plan_(plan) {}

  Extension run() {
    std::vector<size_t> starts;
    for (const uint32_t index : plan_.order) {
      starts.push_back(out_.size());
      const Type type = source_.at(index);
      if (plan_.lowers_to_sun && type.kind() == Kind::slice)
        put_bit_field(type);
      else
        put_copy(type);
    }
    for (const size_t start : starts)
      extension_.records.emplace_back(out_.data() + start);
    extension_.storage.push_back(std::move(out_));
    return std::move(extension_);
  }

private:
  StringRef add_name(const char* name) {
    if (!*name)
      return 0;
    extension_.names.push_back(name);
    return Strings::added_ref(extension_.names.size() - 1);
  }

  /// The enum or typedef beneath the slice is lost.
  void put_bit_field(Type type) {
    const Slice slice = type.record().slice();
    const Result<Type> base = resolve_unsliced(source_, source_, type.id());
    if (base.failed_with(ECTF_NOPARENT))
      fail(ECTF_NOPARENT, "bit-field type 0x%x has its base in the parent, which is not imported",
           type.id());
    const bool is_known = base && is_number(base->kind());
    const uint32_t format = is_known ? base->record().encoding().cte_format : CTF_INT_SIGNED;
    const RecordHead head{add_name(is_known ? base->name() : "int"),
                          is_known ? base->kind() : Kind::integer, false, 0, type.record().size()};
    head.write(out_.extend(head.length()));
    out_.put<uint32_t>(CTF_INT_DATA(format, 0U, slice.cts_bits));
  }

  void put_copy(Type type) {
    const Record record = type.record();
    std::byte* to = out_.extend(record.length());
    std::memcpy(to, record.data(), record.length());
    if (plan_.lowers_to_sun && has_members(record.kind()))
      add_slice_offsets(record, to);
    record.for_each_id_field(
        [&](size_t field) { store(to + field, plan_.new_id(record.word(field))); });
    record.for_each_name_field(
        [&](size_t field) { store(to + field, add_name(source_.strings[record.word(field)])); });
    if (plan_.lowers_to_sun && record.kind() == Kind::function)
      store<StringRef>(to + Record::name_field, 0);
    if (plan_.raises_to_gnu)
      store(to + Record::info_field, type.info_for_gnu());
  }

  void add_slice_offsets(Record record, std::byte* to) const {
    for (uint32_t at = 0; at < record.vlen(); ++at) {
      Member member = record.member(at);
      if (const Result<Type> type = resolve(source_, member.type);
          type && type->kind() == Kind::slice)
        member.bit_offset += type->record().slice().cts_offset;
      write_member(to + record.head_size() + at * Record::member_size(record.size()), member,
                   record.size());
    }
  }

  const Dict& source_;
  const Rewrite& plan_;
  Buffer out_;
  Extension extension_;
};

} // namespace

DictRef rewrite(const Dict& source, const Rewrite& plan) {
  DictRef copy = DictRef::create();
  copy->extend(Rewriter(source, plan).run());
  return copy;
}

std::vector<uint32_t> order_for_sun(const Dict& dict) {
  std::vector<uint32_t> order(dict.records.size());
  std::iota(order.begin(), order.end(), 0);
  if (dict.dialect->is_sun())
    return order;

  // For each root type, one more than the index of the namesake that would beat it.
  IntegerMap<TypeId> winners;
  std::vector<TypeId> beaten;
  for (uint32_t index = 0; index < order.size(); ++index) {
    const Type type = dict.at(index);
    const Namespace space = type.record().name_space();
    if (space == Namespace::none || !*type.name() || type.kind() == Kind::forward ||
        type.kind() == Kind::function)
      continue;
    const TypeId holder = dict.indexes.names(space).find(type.name());
    if (holder == 0 || (is_number(type.kind()) ? type.id() >= holder : type.id() <= holder))
      continue;
    uint32_t& winner = winners[holder];
    if (winner == 0)
      beaten.push_back(holder);
    if (winner == 0 || !is_number(type.kind()))
      winner = index + 1;
  }
  for (const TypeId holder : beaten)
    std::swap(order[dict.own(holder).index], order[winners.find(holder) - 1]);
  return order;
}

} // namespace ctf
