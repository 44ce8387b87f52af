#include "write/encode.h"

#include "support/result.h"

namespace ctf {
namespace {

class RecordEncoder {
public:
  RecordEncoder(const RecordFormat& format, endian order, Buffer& out)
      : format_(format), order_(order), out_(out) {}

  void encode(Record record) {
    const Kind kind = record.kind();
    const bool counts_items = kind == Kind::function || is_tagged(kind);
    word(record.name());
    field(static_cast<uint32_t>(kind) << format_.kind_shift() |
          (record.is_root() ? format_.root_bit() : 0) |
          (counts_items ? record.vlen() : record.vlen() & format_.max_vlen()));
    if (record.size() < format_.long_size_mark()) {
      field(record.size());
    } else {
      field(format_.long_size_mark());
      high_then_low(record.size());
    }
    encode_payload(record);
  }

private:
  void half(uint16_t value) { out_.put(value, order_); }
  void word(uint32_t value) { out_.put(value, order_); }
  /// An ID, an info word or a size field.
  void field(uint32_t value) { format_.narrow ? half(value) : word(value); }
  void high_then_low(uint64_t value) {
    word(value >> 32);
    word(value);
  }

  void encode_member(const Member& member, bool is_long) {
    word(member.name);
    if (!format_.member_type_first) {
      word(is_long ? member.bit_offset >> 32 : member.bit_offset);
      word(member.type);
      if (is_long)
        word(member.bit_offset);
      return;
    }
    field(member.type);
    if (is_long && format_.narrow)
      half(0);
    is_long ? high_then_low(member.bit_offset) : field(member.bit_offset);
  }

  void encode_payload(Record record) {
    const uint32_t count = record.vlen();
    switch (record.kind()) {
    case Kind::integer:
    case Kind::floating:
      word(record.word(record.head_size()));
      break;
    case Kind::array:
      field(record.array().cta_contents);
      field(record.array().cta_index);
      word(record.array().cta_nelems);
      break;
    case Kind::slice:
      word(record.slice().cts_type);
      half(record.slice().cts_offset);
      half(record.slice().cts_bits);
      break;
    case Kind::function:
      for (uint32_t at = 0; at < count; ++at)
        field(record.argument(at));
      if (count % 2 != 0 && format_.pads_arguments)
        field(0);
      break;
    case Kind::structure:
    case Kind::union_:
      for (uint32_t at = 0; at < count; ++at)
        encode_member(record.member(at), record.size() >= format_.long_member_size());
      break;
    case Kind::enumeration:
      for (uint32_t at = 0; at < count; ++at) {
        word(record.enumerator(at).cte_name);
        word(record.enumerator(at).cte_value);
      }
      break;
    default:
      break;
    }
  }

  const RecordFormat& format_;
  endian order_;
  Buffer& out_;
};

} // namespace

void encode_header(const Header& header, const HeaderFormat& format, std::byte* to) {
  if (header.body_size() > UINT32_MAX)
    fail(EOVERFLOW, "the dict is too large for the format's 32-bit offsets");
  store(to, ctf_preamble_t{in_order(header.magic, header.order), header.version, header.flags});
  const auto put = [&](uint32_t value) { store(to += 4, in_order(value, header.order)); };
  put(header.parent_label);
  put(header.parent_name);
  if (format.has_cu_name)
    put(header.cu_name);
  for (unsigned section = 0; section < section_count; ++section)
    if (format.has(section))
      put(header.offsets[section]);
  put(header.size_of(string_section));
}

void encode_record(Record record, const RecordFormat& format, endian order, Buffer& out) {
  RecordEncoder(format, order, out).encode(record);
}

} // namespace ctf
