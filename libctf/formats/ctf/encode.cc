#include "formats/ctf/encode.h"

namespace ctf {
namespace {

/// Enough for any dialect, but for labels and signatures.
size_t size_before_strings(const Draft& draft) {
  const WrittenBindings& bindings = draft.bindings;
  size_t size =
      sizeof(ctf_header_t) + 8 * (bindings.objects.entries.size() +
                                  bindings.functions.entries.size() + bindings.variables.size());
  for (const Record record : draft.types->types().records())
    size += record.length();
  return size;
}

} // namespace

SectionEncoder::SectionEncoder(const Draft& draft, const Dialect& dialect, endian order)
    : draft_(draft), dialect_(dialect),
      format_(dialect.records), header_{{dialect.magic, dialect.version, 0, order}},
      strings_(draft, order), out_(size_before_strings(draft)) {
  assert(draft.types->ids().has_width_of(dialect.ids));
  out_.truncate(dialect.header.size());
  strings_.refer(out_, offsetof(ctf_header_t, cth_parlabel), draft.parent_label);
  strings_.refer(out_, offsetof(ctf_header_t, cth_parname), draft.parent_name);
  if (dialect.header.has_cu_name)
    strings_.refer(out_, offsetof(ctf_header_t, cth_cuname), draft.cu_name);
  begin(label_section);
  put_pairs(draft.labels);
}

void SectionEncoder::begin(Section section) {
  assert(section >= next_section_ && dialect_.header.has(section));
  if (section > function_section)
    out_.pad_to(4);
  for (; next_section_ <= section; ++next_section_)
    header_.offsets[next_section_] = out_.size() - dialect_.header.size();
}

void SectionEncoder::put_high_then_low(uint64_t value) {
  put_word(value >> 32);
  put_word(value);
}

template <class Name> void SectionEncoder::put_name(Name name) {
  out_.extend(4);
  strings_.refer(out_, out_.size() - 4, name);
}

void SectionEncoder::put_types_of(const std::vector<Binding>& bindings) {
  for (const Binding& binding : bindings)
    put_field(binding.type.value);
}

void SectionEncoder::put_names_of(const std::vector<Binding>& bindings) {
  for (const Binding& binding : bindings)
    put_name(binding.name);
}

void SectionEncoder::put_pairs(const std::vector<Binding>& bindings) {
  for (const Binding& binding : bindings) {
    put_name(binding.name);
    put_word(binding.type.value);
  }
}

void SectionEncoder::put_member(const Member& member, bool is_long) {
  put_name(member.name);
  if (!format_.member_type_first) {
    put_word(is_long ? member.bit_offset >> 32 : member.bit_offset);
    put_word(member.type.value);
    if (is_long)
      put_word(member.bit_offset);
    return;
  }
  put_field(member.type.value);
  if (is_long && format_.narrow)
    put_half(0);
  is_long ? put_high_then_low(member.bit_offset) : put_field(member.bit_offset);
}

void SectionEncoder::put_fields(const Fields& fields, const std::byte*& from) {
  for (const Field field : fields) {
    switch (field) {
    case Field::type:
      put_field(load<uint32_t>(from));
      break;
    case Field::name:
      put_name(load<StringRef>(from));
      break;
    case Field::word:
      put_word(load<uint32_t>(from));
      break;
    case Field::half:
      put_half(load<uint16_t>(from));
      break;
    }
    from += bytes_in(field);
  }
}

void SectionEncoder::put_type(Type type, uint64_t size) {
  const Record record = type.record();
  assert(record.kind() <= format_.last_kind);
  put_name(record.name());
  put_field(format_.info_word(record.kind(), record.is_root(), record.vlen()));
  put_field(std::min<uint64_t>(size, format_.long_size_mark()));
  if (size >= format_.long_size_mark())
    put_high_then_low(size);

  const RecordLayout& layout = row_of(record.kind()).layout;
  const uint32_t count = has_items(record.kind()) ? record.vlen() : 0;
  const std::byte* from = record.payload();
  put_fields(layout.fixed, from);
  for (uint32_t at = 0; at < count; ++at)
    if (has_members(record.kind()))
      put_member(type.member(at), size >= format_.long_member_size());
    else
      put_fields(layout.item, from);
  if (layout.pads_items && format_.pads_arguments && count % 2 != 0)
    put_field(0);
}

void SectionEncoder::put_types() {
  if (!format_.matches_model() || header_.order != endian::native) {
    for (const Type type : draft_.types->own_types())
      put_type(type, type.record().size());
    return;
  }
  for (const Record record : draft_.types->types().records()) {
    const size_t start = out_.size();
    out_.append({record.data(), record.length()});
    record.for_each_name_field(
        [&](size_t field) { strings_.refer(out_, start + field, record.name_in(field)); });
  }
}

/// All but the names, which are in place.
void SectionEncoder::put_header() {
  if (header_.body_size() > UINT32_MAX)
    fail(EOVERFLOW, "the dict is too large for the format's 32-bit offsets");
  const endian order = header_.order;
  store(out_.data(),
        ctf_preamble_t{in_order(header_.magic, order), header_.version, header_.flags});
  std::byte* to =
      out_.data() + offsetof(ctf_header_t, cth_cuname) + 4 * dialect_.header.has_cu_name;
  const auto put = [&](uint32_t value) {
    store(std::exchange(to, to + 4), in_order(value, order));
  };
  for (unsigned section = 0; section < section_count; ++section)
    if (dialect_.header.has(section))
      put(header_.offsets[section]);
  put(header_.size_of(string_section));
}

Encoded SectionEncoder::finish(uint8_t flags) {
  begin(string_section);
  Buffer table = strings_.finish(out_);
  header_.offsets[section_count] = header_.offsets[string_section] + table.size();
  header_.flags = flags;
  put_header();
  out_.reserve(out_.size() + table.size());
  out_.append(table.bytes());
  return {std::move(out_), std::move(table)};
}

Buffer compress_body(Bytes encoded, const Dialect& dialect, Deflater* deflate) {
  Buffer out;
  out.append(encoded.first(dialect.header.size()));
  out.data()[offsetof(ctf_preamble_t, ctp_flags)] |= std::byte{CTF_F_COMPRESS};
  deflate(encoded.subspan(dialect.header.size()), out);
  return out;
}

} // namespace ctf
