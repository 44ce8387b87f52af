#include "formats/ctf/header_text.h"

#include "model/dict.h"

namespace ctf {
namespace {

using namespace std::string_view_literals;

constexpr char section_titles[section_count][15] = {
    "Label",          "Data object", "Function info", "Object index",
    "Function index", "Variable",    "Type",          "String"};

void append_flags(uint8_t set, Text& out) {
  static constexpr struct {
    uint8_t bit;
    char name[18];
  } names[] = {{CTF_F_COMPRESS, "CTF_F_COMPRESS"},
               {CTF_F_NEWFUNCINFO, "CTF_F_NEWFUNCINFO"},
               {CTF_F_IDXSORTED, "CTF_F_IDXSORTED"},
               {CTF_F_ARRNELEMS, "CTF_F_ARRNELEMS"},
               {CTF_F_DYNSTR, "CTF_F_DYNSTR"}};
  out << "Flags: " << Hex{set};
  std::string_view separator = " (";
  for (const auto& flag : names)
    if (set & flag.bit)
      out << std::exchange(separator, ", "sv) << flag.name;
  out << ')';
}

} // namespace

std::vector<std::string> header_items(const Dict& dict, Header header, const char* version_name) {
  std::vector<std::string> items;
  Text item;
  const auto end_item = [&] {
    items.emplace_back(item.view());
    item.truncate(0);
  };

  item << "Magic number: " << Hex{header.magic} << '\n';
  end_item();
  item << "Version: " << Decimal{header.version} << " (" << version_name << ")\n";
  end_item();
  if (header.flags != 0) {
    append_flags(header.flags, item);
    end_item();
  }
  for (const auto& [title, name] : {std::pair("Parent label", header.parent_label),
                                    std::pair("Parent name", header.parent_name),
                                    std::pair("Compilation unit name", header.cu_name)})
    if (name) {
      item << title << ": " << dict.strings()[name] << '\n';
      end_item();
    }
  // GNU shows the string section one byte too long, and its text is kept.
  ++header.offsets[section_count];
  for (unsigned section = 0; section < section_count; ++section)
    if (const uint64_t size = header.size_of(section)) {
      const uint64_t first = header.offsets[section];
      item << section_titles[section] << " section:\t" << Hex{first} << " -- "
           << Hex{first + size - 1} << " (" << Hex{size} << " bytes)\n";
      end_item();
    }
  return items;
}

} // namespace ctf
