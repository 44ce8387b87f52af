// Reading a dict's header, and the body that it describes.
#pragma once

#include "formats/ctf/dialect.h"
#include "model/parts.h"

#include <optional>

namespace ctf {

struct Preamble {
  uint16_t magic;
  uint8_t version;
  uint8_t flags;
  endian order;
};

/// Holds that of any dialect.
struct Header : Preamble {
  StringRef parent_label{};
  StringRef parent_name{};
  StringRef cu_name{};
  /// Where each section starts in the body, then where the body ends. A section that the
  /// dialect lacks is empty.
  std::array<uint64_t, section_count + 1> offsets{};

  uint64_t body_size() const { return offsets[section_count]; }
  uint64_t size_of(unsigned section) const { return offsets[section + 1] - offsets[section]; }
};

/// Nothing unless the bytes start with that magic number, in either byte order.
std::optional<Preamble> read_preamble(Bytes bytes, uint16_t magic);

/// Whether a header names a parent.
bool has_parent_name(Bytes bytes);

/// Afterwards the offsets ascend and each index fits its section.
Header read_header(Bytes bytes, const Preamble& preamble, const Dialect& dialect);

/// As they are in the file, but inflated.
using Sections = std::array<Bytes, section_count>;

/// Also gives the parts their IDs and strings, and what the header says of the stored form.
Sections read_body(Bytes bytes, const Header& header, const Dialect& dialect, DictParts& parts);

/// A section of words, each a name and then a type.
inline StoredBindings pairs_in(Bytes words) {
  return {Column<TypeId>(words, 8, 4), Column<StringRef>(words, 8, 0)};
}

/// The header that a dump shows. A created dict has none.
void keep_header(const Header& header, DictParts& parts);
const Header* kept_header(const Dict& dict);

} // namespace ctf
