// Opening one dict of any format.
#pragma once

#include "model/dict.h"

#include <optional>

namespace ctf {

/// How well a symbol table suits a dict.
enum class SymbolFit : uint8_t {
  exact,
  /// The dict was made for another table, whose positions and strings are not these.
  by_name_only,
  /// A linker has joined the dict to others, and it stays apart from them as a member.
  joined,
};

/// The ELF sections that accompany a dict. Their bytes are borrowed.
struct SymbolSections {
  std::optional<ctf_sect_t> symbols;
  std::optional<ctf_sect_t> strings;
  endian order = endian::native;
  SymbolFit fit = SymbolFit::exact;
  /// The file lacks the dynamic table that the dict asks for, and this is its other one.
  bool is_stand_in = false;

  static SymbolSections of(const ctf_sect_t* symbols, const ctf_sect_t* strings) {
    return {symbols ? std::optional(*symbols) : std::nullopt,
            strings ? std::optional(*strings) : std::nullopt};
  }
  /// Fails if the sections are not a usable pair.
  SymbolTable checked_table() const;
};

inline Bytes bytes_of(const ctf_sect_t& section) {
  return bytes_at(section.cts_data, section.cts_data ? section.cts_size : 0);
}

/// The bytes from the dict or archive that follows `end` after any padding; empty if none does.
Bytes following_container(Bytes bytes, size_t end);

/// Opens one dict, which borrows `data` unless `origin` owns it. `origin` may be null, and
/// `archive_model` is the data model that an enclosing archive states.
DictRef open_dict(const ctf_sect_t& data, const SymbolSections& sections,
                  std::shared_ptr<Origin> origin, uint64_t archive_model = 0);

} // namespace ctf
