#include "formats/ctf/decode.h"

#include "model/new_record.h"
#include "read/records.h"

namespace ctf {
namespace {

class TypeDecoder {
public:
  TypeDecoder(Bytes section, const RecordFormat& format, endian order, Facts& facts)
      : in_(section, order, "type section"), format_(format), facts_(facts) {
    out_.reserve(section.size());
  }

  Buffer run() {
    for (; !in_.at_end(); ++index_.value) {
      in_.begin_record();
      const RecordHead head = read_head();
      head.write(out_.extend(head.length()));
      copy_payload(head);
    }
    return std::move(out_);
  }

private:
  uint32_t field() { return read_field(in_, format_); }
  uint64_t high_then_low() {
    const uint64_t high = in_.u32();
    return high << 32 | in_.u32();
  }

  RecordHead read_head() {
    const StringRef name(in_.u32());
    const uint32_t info = field();
    const uint32_t size = field();
    const uint32_t kind = info >> format_.kind_shift();
    if (kind > static_cast<uint32_t>(format_.last_kind))
      fail_bad_kind(kind);
    return {name, static_cast<Kind>(kind), (info & format_.root_bit()) != 0,
            info & format_.max_vlen(), size == format_.long_size_mark() ? high_then_low() : size};
  }

  Member read_member(bool is_long) {
    Member member{StringRef(in_.u32()), {}, 0};
    if (!format_.member_type_first) {
      member.bit_offset = in_.u32();
      member.type = TypeId(in_.u32());
      if (is_long)
        member.bit_offset = member.bit_offset << 32 | in_.u32();
      return member;
    }
    member.type = TypeId(field());
    if (is_long && format_.narrow)
      in_.u16();
    member.bit_offset = is_long ? high_then_low() : field();
    return member;
  }

  /// A 16-bit dialect has 64-bit offsets at sizes where ours have 32. Sun's original tools fill
  /// the upper half with the sign; nothing else there can be kept.
  void copy_members(const RecordHead& head) {
    uint32_t extended = 0;
    uint32_t high = 0;
    for (uint32_t at = 0; at < head.vlen; ++at) {
      const Member member = read_member(head.size >= format_.long_member_size());
      write_member(out_.extend(Record::member_size(head.size)), member, head.size);
      high += member.bit_offset > INT32_MAX;
      if (head.size < CTF_LSTRUCT_THRESH && member.bit_offset > UINT32_MAX) {
        if (~member.bit_offset > INT32_MAX)
          fail(ECTF_CORRUPT, "a member lies far beyond the end of its struct or union");
        ++extended;
        facts_.add(index_, {.subject = Subject::upper_half, .item = at, .value = UINT32_MAX});
      }
    }
    if (extended != 0 && extended != high)
      fail(ECTF_CORRUPT, "a member has a negative offset");
  }

  [[gnu::always_inline]] void copy_fields(const Fields& fields) {
    for (const Field each : fields)
      if (each == Field::half)
        out_.put(in_.u16());
      else
        out_.put(each == Field::type ? field() : in_.u32());
  }

  void copy_payload(const RecordHead& head) {
    with_layout_of(head.kind, [&]<Kind like> {
      constexpr RecordLayout layout = row_of(like).layout;
      if (has_members(like))
        return copy_members(head);
      copy_fields(layout.fixed);
      for (uint32_t at = 0; has_items(like) && at < head.vlen; ++at)
        copy_fields(layout.item);
      if (layout.pads_items && head.vlen % 2 != 0) {
        if (format_.pads_arguments)
          field();
        out_.put<uint32_t>(0);
      }
    });
  }

  Reader in_;
  const RecordFormat& format_;
  Facts& facts_;
  TypeIndex index_;
  Buffer out_;
};

} // namespace

Buffer decode_types(Bytes section, const RecordFormat& format, endian order, Facts& facts) {
  return TypeDecoder(section, format, order, facts).run();
}

Buffer decode_words(Bytes section, endian order) {
  Buffer words(section.size() / 4 * 4);
  for (size_t at = 0; at < words.size(); at += 4)
    store(words.data() + at, in_order(load<uint32_t>(&section[at]), order));
  return words;
}

} // namespace ctf
