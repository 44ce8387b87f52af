#include "write/encode.h"

#include "format/gnu.h"
#include "support/result.h"

namespace ctf {
namespace {

class RecordEncoder {
public:
  RecordEncoder(const Dialect& dialect, endian order, bool like_openbsd, Buffer& out)
      : format_(dialect.records), is_sun_(dialect.is_sun()),
        sizes_in_bits_(like_openbsd && format_.narrow), order_(order), out_(out) {}

  void encode(Record record) {
    const Kind kind = record.kind();
    word(record.name());
    field(static_cast<uint32_t>(kind) << format_.kind_shift() |
          (record.is_root() ? format_.root_bit() : 0) | (record.vlen() & format_.max_vlen()));
    if (is_sun_ && kind == Kind::forward && record.has_note()) {
      field(0);
    } else if (sizes_in_bits_ && is_number(kind)) {
      field(std::min(record.encoding().cte_bits, format_.long_size_mark() - 1));
    } else if (record.size() < format_.long_size_mark()) {
      field(record.size());
    } else {
      field(format_.long_size_mark());
      high_then_low(record.size());
    }
    encode_payload(record);
  }

  void half(uint16_t value) { out_.put(value, order_); }
  void word(uint32_t value) { out_.put(value, order_); }
  /// An ID, an info word or a size field.
  void field(uint32_t value) { format_.narrow ? half(value) : word(value); }

private:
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
  bool is_sun_;
  bool sizes_in_bits_;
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

Buffer transcode(Bytes native, Header& header, const Dialect& dialect, bool like_openbsd) {
  const Header old = header;
  const Bytes body = native.subspan(gnu::v3.header.size());
  Buffer out(dialect.header.size());
  RecordEncoder encoder(dialect, header.order, like_openbsd, out);
  const auto begin = [&](unsigned section) {
    header.offsets[section] = out.size() - dialect.header.size();
  };

  for (unsigned section = 0; section < type_section; ++section) {
    begin(section);
    const Bytes words = old.slice(body, section);
    for (size_t at = 0; at < words.size(); at += 4)
      if (section == object_section || section == function_section)
        encoder.field(load<uint32_t>(&words[at]));
      else
        encoder.word(load<uint32_t>(&words[at]));
    if (section == function_section)
      out.pad_to(4);
  }
  begin(type_section);
  const Bytes types = old.slice(body, type_section);
  for (size_t at = 0; at < types.size(); at += Record(&types[at]).length())
    encoder.encode(Record(&types[at]));
  begin(string_section);
  header.offsets[section_count] = header.offsets[string_section] + old.size_of(string_section);
  header.magic = dialect.magic;
  header.version = dialect.version;
  return out;
}

} // namespace ctf
