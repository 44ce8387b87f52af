#include "read/decode.h"

#include "model/record.h"
#include "support/reader.h"

namespace ctf {
namespace {

class TypeDecoder {
public:
  TypeDecoder(Bytes section, const RecordFormat& format, endian order)
      : in_(section, order, "type section"), format_(format) {
    out_.reserve(section.size());
  }

  Buffer run() {
    while (!in_.at_end()) {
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
    const StringRef name = in_.u32();
    const uint32_t info = field();
    const uint32_t size = field();
    const uint32_t kind = info >> format_.kind_shift();
    if (kind > (format_.has_slices ? CTF_K_SLICE : CTF_K_RESTRICT))
      fail_bad_kind(kind);
    return {name, static_cast<Kind>(kind), (info & format_.root_bit()) != 0,
            info & format_.max_vlen(), size == format_.long_size_mark() ? high_then_low() : size};
  }

  Member read_member(bool is_long) {
    Member member{in_.u32(), 0, 0};
    if (!format_.member_type_first) {
      member.bit_offset = in_.u32();
      member.type = in_.u32();
      if (is_long)
        member.bit_offset = member.bit_offset << 32 | in_.u32();
      return member;
    }
    member.type = field();
    if (is_long && format_.narrow)
      in_.u16();
    member.bit_offset = is_long ? high_then_low() : field();
    return member;
  }

  void copy_arguments(uint32_t count) {
    for (uint32_t at = 0; at < count; ++at)
      out_.put(field());
    if (count % 2 == 0)
      return;
    if (format_.pads_arguments)
      field();
    out_.put<TypeId>(0);
  }

  /// A 16-bit dialect has 64-bit offsets at sizes where ours have 32. Sun's original tools fill
  /// the upper half with the sign; nothing else there can be kept.
  void copy_members(const RecordHead& head) {
    const size_t start = out_.size() - head.length();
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
      }
    }
    if (extended == 0)
      return;
    if (extended != high)
      fail(ECTF_CORRUPT, "a member has a negative offset");
    std::byte* info = out_.data() + start + Record::info_field;
    store(info, load<uint32_t>(info) | Record::note_bit);
  }

  void copy_payload(const RecordHead& head) {
    switch (head.kind) {
    case Kind::integer:
    case Kind::floating:
      out_.put(in_.u32());
      break;
    case Kind::array:
      out_.put(field());
      out_.put(field());
      out_.put(in_.u32());
      break;
    case Kind::slice:
      out_.put(in_.u32());
      out_.put(in_.u16());
      out_.put(in_.u16());
      break;
    case Kind::function:
      copy_arguments(head.vlen);
      break;
    case Kind::structure:
    case Kind::union_:
      copy_members(head);
      break;
    case Kind::enumeration:
      for (uint32_t word = 0; word < head.vlen * 2; ++word)
        out_.put(in_.u32());
      break;
    default:
      break;
    }
  }

  Reader in_;
  const RecordFormat& format_;
  Buffer out_;
};

} // namespace

Buffer decode_types(Bytes section, const RecordFormat& format, endian order) {
  return TypeDecoder(section, format, order).run();
}

Buffer decode_words(Bytes section, endian order) {
  Buffer words(section.size() / 4 * 4);
  for (size_t at = 0; at < words.size(); at += 4)
    store(words.data() + at, in_order(load<uint32_t>(&section[at]), order));
  return words;
}

void fail_bad_kind(unsigned kind) { fail(ECTF_CORRUPT, "detected invalid CTF kind: %x", kind); }

} // namespace ctf
