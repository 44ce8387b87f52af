// Opening the contents of a CTF section, in whatever state the tools have left it.
#pragma once

#include "container/archive.h"

#include <functional>

namespace ctf {

/// The symbol sections that belong to the given dict or archive.
using SymbolsFor = std::function<SymbolSections(Bytes)>;

/// The section may be compressed the ELF way, or hold many dicts and archives end to end, as gold,
/// lld and mold leave it. The first one's format says how they are then put together.
std::unique_ptr<Archive> open_section(ctf_sect_t data, const SymbolsFor& symbols_for,
                                      const std::shared_ptr<Origin>& origin);

/// As open_section, for bytes that come with no symbols.
inline std::unique_ptr<Archive> open_raw(Bytes bytes, const std::shared_ptr<Origin>& origin) {
  return open_section(
      {".ctf", bytes.data(), bytes.size(), 1}, [](Bytes) { return SymbolSections{}; }, origin);
}

/// As open_dict, for such a section. Of several dicts it gives the parent.
DictRef open_section_as_dict(const ctf_sect_t& data, const SymbolSections& sections);

} // namespace ctf
