#include "formats/btf/file.h"

#include "formats/ctf/decode.h"
#include "support/reader.h"

namespace ctf::btf {
namespace {

constexpr size_t header_length_field = 4;
constexpr size_t string_offset_field = 16;
constexpr size_t string_length_field = 20;

uint32_t header_word(Bytes bytes, size_t field, endian order) {
  return in_order(load<uint32_t>(&bytes[field]), order);
}

/// GNU's version 4 starts with either of BTF's headers, and then has a magic number of its own.
bool is_ctf_version_4(Bytes bytes, endian order) {
  constexpr uint64_t own_magic = 0xd167ae03a2c5;
  return std::ranges::any_of(std::array{short_header, long_header}, [&](size_t offset) {
    return fits(offset, 8, bytes.size()) &&
           in_order(load<uint64_t>(&bytes[offset]), order) >> 16 == own_magic;
  });
}

uint32_t checked_header_length(Bytes bytes, endian order) {
  if (bytes.size() < short_header)
    fail(ECTF_CORRUPT, "the BTF header is cut short");
  if (is_ctf_version_4(bytes, order))
    fail(ECTF_CTFVERS, "CTF version 4 is not supported");
  if (bytes[2] != std::byte{version})
    fail(ECTF_CTFVERS, "BTF version %d is not supported", static_cast<int>(bytes[2]));
  if (bytes[3] != std::byte{})
    fail(ECTF_FLAGS, "the BTF header has unknown flags: %x", static_cast<unsigned>(bytes[3]));
  const uint32_t length = header_word(bytes, header_length_field, order);
  if (length < short_header || length > bytes.size())
    fail_corrupt("BTF header", header_length_field, "the header's length is impossible");
  const Bytes further =
      bytes.first(length).subspan(length < long_header ? short_header : long_header);
  if (std::ranges::any_of(further, [](std::byte byte) { return byte != std::byte{}; }))
    fail(ECTF_CTFVERS, "the BTF header has fields of a later version");
  return length;
}

/// The one whose offset and length lie at `field`.
Bytes take_section(Bytes bytes, size_t field, const char* title, File& file) {
  const uint64_t start = uint64_t{file.header_length} + header_word(bytes, field, file.order);
  const uint32_t length = header_word(bytes, field + 4, file.order);
  if (!fits(start, length, bytes.size()))
    fail(ECTF_CORRUPT, "the BTF %s section overruns the %zu bytes that there are", title,
         bytes.size());
  if (length > limits::decoded_bytes)
    fail(ECTF_CORRUPT, "the BTF %s section passes the limit of %zu bytes", title,
         limits::decoded_bytes);
  file.length = std::max<size_t>(file.length, start + length);
  return bytes.subspan(start, length);
}

bool overlap(Bytes one, Bytes other) {
  return !one.empty() && !other.empty() && one.data() < other.data() + other.size() &&
         other.data() < one.data() + one.size();
}

} // namespace

void File::teach(Extents& extents) const {
  const size_t rows = std::min(layout.size() / layout_row, code_count);
  for (size_t code = static_cast<size_t>(Code::wide_enumeration) + 1; code < rows; ++code) {
    const auto extent = load<Extent>(&layout[code * layout_row]);
    extents[code] = (extent.fixed | extent.item) % 4 == 0 ? extent : Extent();
  }
}

std::optional<endian> order_of(Bytes start) {
  for (const endian order : {endian::native, foreign_endian})
    if (start.size() >= sizeof magic && in_order(load<uint16_t>(start.data()), order) == magic)
      return order;
  return std::nullopt;
}

bool looks_split(Bytes bytes) {
  if (bytes.size() < short_header)
    return false;
  const endian order = *order_of(bytes);
  const uint64_t first = uint64_t{header_word(bytes, header_length_field, order)} +
                         header_word(bytes, string_offset_field, order);
  return header_word(bytes, string_length_field, order) == 0 ||
         (first < bytes.size() && bytes[first] != std::byte{});
}

File read_file(Bytes bytes, DictParts& parts) {
  File file;
  file.order = *order_of(bytes);
  file.length = file.header_length = checked_header_length(bytes, file.order);
  file.types = take_section(bytes, header_length_field + 4, "type", file);
  file.strings = take_section(bytes, string_offset_field, "string", file);
  if (file.header_length >= long_header)
    file.layout = take_section(bytes, short_header, "layout", file);

  if (overlap(file.types, file.strings) || overlap(file.types, file.layout) ||
      overlap(file.layout, file.strings))
    fail(ECTF_CORRUPT, "the BTF sections overlap");
  if (file.types.size() % 4 != 0 || file.layout.size() % layout_row != 0)
    fail(ECTF_CORRUPT, "a BTF section's length is no multiple of 4");
  if (!file.strings.empty() && file.strings.back() != std::byte{})
    fail(ECTF_CORRUPT, "the last BTF string has no end");

  const Bytes body = bytes.first(file.length).subspan(file.header_length);
  parts.form.layout = {.header_size = file.header_length,
                       .body = body,
                       .types = static_cast<size_t>(file.types.data() - body.data()),
                       .strings = static_cast<size_t>(file.strings.data() - body.data()),
                       .strings_size = file.strings.size()};
  file.remark = Remark::in(file.strings);
  if (file.order != endian::native)
    file.types = parts.hold(decode_words(file.types, file.order));
  if (file.is_split()) {
    Buffer shifted;
    shifted.reserve(file.strings.size() + 1);
    shifted.put('\0');
    shifted.append(file.strings);
    file.shifted_strings = parts.hold(std::move(shifted));
  }
  return file;
}

const File* file_of(const Dict& dict) {
  const StoredForm& form = dict.stored_form();
  return form.format_number == CTF_EXT_FORMAT_BTF ? static_cast<const File*>(form.header.get())
                                                  : nullptr;
}

} // namespace ctf::btf
