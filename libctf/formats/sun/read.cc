#include "formats/ctf/decode.h"
#include "formats/ctf/header_text.h"
#include "formats/ctf/remark.h"
#include "formats/sun/sun.h"
#include "read/records.h"

#include <ctf-ext.h>

#include <charconv>

namespace ctf::sun {
namespace {

bool recognises(Bytes start) { return read_preamble(start, magic).has_value(); }

const Dialect& dialect_of(const Preamble& preamble) {
  constexpr uint8_t macos_version = 4;
  if (preamble.version != v2.version && preamble.version != v3.version)
    fail(ECTF_CTFVERS, "%s CTF version %d is not supported",
         preamble.version == macos_version ? "macOS" : "Sun", preamble.version);
  return preamble.version == v2.version ? v2 : v3;
}

Buffer decode_objects(Bytes section, const RecordFormat& format, endian order) {
  Reader in(section, order, "data object section");
  Buffer words;
  while (!in.at_end()) {
    in.begin_record();
    words.put(read_field(in, format));
  }
  return words;
}

/// OpenBSD marks no type as root, and gives the sizes of numbers in bits.
bool is_from_openbsd(const DictParts& parts, const Dialect& dialect) {
  bool has_numbers = false;
  for (const Record record : parts.records) {
    if (record.is_root() ||
        (is_number(record.kind()) && record.size() != record.encoding().cte_bits))
      return false;
    has_numbers |= is_number(record.kind()) && record.size() != 0;
  }
  return has_numbers && dialect.records.narrow;
}

/// A child need not name its parent: its references give it away.
bool refers_to_child_ids(const DictParts& parts) {
  bool found = false;
  for (const Record record : parts.records)
    record.for_each_id_field(
        [&](size_t field) { found |= !parts.ids.in_parent_range(record.id_in(field)); });
  return found;
}

/// The records lie in `decoded`.
void normalise_records(DictParts& parts, std::byte* decoded) {
  for (TypeIndex index; index.value < parts.records.size(); ++index.value) {
    const Record record = parts.records[index.value];
    std::byte* size = decoded + (record.data() - decoded) + Record::size_field;
    if (parts.traits.stored_sizes_in_bits && is_number(record.kind()))
      store<uint32_t>(size, (record.encoding().cte_bits + 7) / 8);
    if (record.kind() == Kind::forward && record.name_space() == Namespace::ordinary &&
        !record.has_long_head()) {
      store<uint32_t>(size, CTF_K_STRUCT);
      parts.facts.set(index, Flag::implied_tag);
    }
  }
}

/// Callers expect a function symbol to have a type, so each signature becomes one.
void add_signature_types(Bytes section, const RecordFormat& format, DictParts& parts) {
  Reader in(section, parts.form.order, "function info section");
  Buffer records;
  Buffer entries;
  std::vector<size_t> starts;
  while (!in.at_end()) {
    in.begin_record();
    const size_t entry = in.offset();
    const uint32_t info = read_field(in, format);
    const uint32_t kind = info >> format.kind_shift();
    const uint32_t count = info & format.max_vlen();
    if (kind == CTF_K_UNKNOWN && count == 0) {
      entries.put<uint32_t>(0);
      continue;
    }
    if (kind != CTF_K_FUNCTION)
      fail_corrupt("function info section", entry, "entry is not a function");
    const TypeIndex index(parts.records.size() + starts.size());
    entries.put(parts.ids.id_at(index).value);
    parts.facts.set(index, Flag::unlisted);
    parts.facts.set(index, Flag::marked_root, info & format.root_bit());
    starts.push_back(records.size());
    const RecordHead head{{}, Kind::function, false, count, read_field(in, format)};
    head.write(records.extend(head.length()));
    for (uint32_t at = 0; at < round_up(count, 2); ++at)
      records.put<uint32_t>(at < count ? read_field(in, format) : 0);
  }

  const Bytes held = parts.hold(std::move(records));
  for (const size_t start : starts)
    parts.records.emplace_back(&held[start]);
  parts.bindings[BindingKind::function].types = Column<TypeId>(parts.hold(std::move(entries)));
}

std::optional<uint32_t> noted_checksum(const Strings& strings) {
  const std::string_view remark = remark_in(strings.stored());
  uint32_t checksum = 0;
  if (!remark.starts_with(checksum_remark) ||
      std::from_chars(remark.data() + checksum_remark.size(), remark.end(), checksum).ec !=
          std::errc())
    return std::nullopt;
  return checksum;
}

void read(Bytes bytes, DictParts& parts) {
  const Preamble preamble = *read_preamble(bytes, magic);
  const Dialect& dialect = dialect_of(preamble);
  const RecordFormat& format = dialect.records;
  const Header header = read_header(bytes, preamble, dialect);
  const Sections sections = read_body(bytes, header, dialect, parts);

  parts.labels = pairs_in(parts.hold(decode_words(sections[label_section], header.order)));
  parts.bindings[BindingKind::object].types =
      Column<TypeId>(parts.hold(decode_objects(sections[object_section], format, header.order)));
  Buffer decoded = decode_types(sections[type_section], format, header.order, parts.facts);
  take_records(decoded.bytes(), format.last_kind, parts);

  parts.traits = family_traits;
  parts.traits.symbols.checksum = noted_checksum(parts.strings);
  if (is_from_openbsd(parts, dialect)) {
    parts.traits.stored_sizes_in_bits = true;
    parts.traits.symbols.counted = SymbolTraits::Counted::all_defined;
  }
  if (refers_to_child_ids(parts))
    parts.ids = parts.ids.as_child();
  parts.form.ids.first = parts.ids.id_at({}).value;
  normalise_records(parts, decoded.data());
  parts.hold(std::move(decoded));
  add_signature_types(sections[function_section], format, parts);
  parts.form.format_number = &dialect == &v2 ? CTF_EXT_FORMAT_SUN_V2 : CTF_EXT_FORMAT_FREEBSD_V3;
  keep_header(header, parts);
}

/// Producers link the section to its table, but strip and objcopy clear the link.
SymbolSource symbol_source(Bytes) { return SymbolSource::linked_table; }

std::vector<std::string> describe_header(const Dict& dict) {
  const Header& header = *kept_header(dict);
  return header_items(dict, header,
                      header.version == v2.version ? "Sun CTF version 2" : "FreeBSD CTF version 3");
}

} // namespace

// Linking joined containers would cost the first its IDs and labels, which Sun's tools show.
constinit const FormatReader reader{.recognises = recognises,
                                    .read = read,
                                    .names_parent = has_parent_name,
                                    .symbol_source = symbol_source,
                                    .joining = Joining::as_members,
                                    .describe_header = describe_header};

} // namespace ctf::sun
