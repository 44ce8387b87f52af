#include "dump/header_text.h"

namespace ctf {
namespace {

using namespace std::string_view_literals;

enum Item : size_t { magic, version, flags, parent_label, parent_name, cu_name, first_section };

constexpr const char* section_titles[section_count] = {
    "Label",          "Data object", "Function info", "Object index",
    "Function index", "Variable",    "Type",          "String"};

std::string_view version_name(const Header& header) {
  if (header.magic == sun_magic)
    return header.version == 2 ? "Sun CTF version 2" : "FreeBSD CTF version 3";
  if (header.version == CTF_VERSION_1_UPGRADED_3)
    return "CTF_VERSION_1_UPGRADED_3 (latest format, version 1 type boundaries)";
  return header.version == CTF_VERSION_2 ? "CTF_VERSION_2" : "CTF_VERSION_3";
}

bool append_flags(uint8_t set, Text& out) {
  static constexpr struct {
    uint8_t bit;
    char name[18];
  } names[] = {{CTF_F_COMPRESS, "CTF_F_COMPRESS"},
               {CTF_F_NEWFUNCINFO, "CTF_F_NEWFUNCINFO"},
               {CTF_F_IDXSORTED, "CTF_F_IDXSORTED"},
               {CTF_F_ARRNELEMS, "CTF_F_ARRNELEMS"},
               {CTF_F_DYNSTR, "CTF_F_DYNSTR"}};
  if (set == 0)
    return false;
  out << "Flags: " << Hex{set};
  std::string_view separator = " (";
  for (const auto& flag : names)
    if (set & flag.bit)
      out << std::exchange(separator, ", "sv) << flag.name;
  out << ')';
  return true;
}

bool append_name(const Dict& dict, const char* title, StringRef name, Text& out) {
  if (name != 0)
    out << title << ": " << dict.strings[name] << '\n';
  return name != 0;
}

bool append_extent(const Header& header, unsigned section, Text& out) {
  const uint64_t first = header.offsets[section];
  // GNU shows the string section one byte too long, and its text is kept.
  const uint64_t size = header.size_of(section) + (section == string_section);
  if (size != 0)
    out << section_titles[section] << " section:\t" << Hex{first} << " -- " << Hex{first + size - 1}
        << " (" << Hex{size} << " bytes)\n";
  return size != 0;
}

} // namespace

size_t header_item_count() { return size_t{first_section} + section_count; }

bool append_header_item(const Dict& dict, size_t item, Text& out) {
  const Header& header = dict.header;
  switch (item) {
  case magic:
    out << "Magic number: " << Hex{header.magic} << '\n';
    return true;
  case version:
    out << "Version: " << Decimal{header.version} << " (" << version_name(header) << ")\n";
    return true;
  case flags:
    return append_flags(header.flags, out);
  case parent_label:
    return append_name(dict, "Parent label", header.parent_label, out);
  case parent_name:
    return append_name(dict, "Parent name", header.parent_name, out);
  case cu_name:
    return append_name(dict, "Compilation unit name", header.cu_name, out);
  default:
    return append_extent(header, item - first_section, out);
  }
}

} // namespace ctf
