// The way in: what a format family supplies so that its files can be opened.
#pragma once

#include "model/dict.h"

#include <string>

namespace ctf {

/// Which symbol table of an ELF file a dict was made for.
enum class SymbolSource : uint8_t {
  full_table,
  dynamic_table,
  /// The one that the dict's section links to, or else the full table.
  linked_table,
};

/// What becomes of dicts that a linker has put end to end in one section.
enum class Joining : uint8_t {
  linked,
  /// Each keeps its IDs, as a member of an archive. Its positional symbols are lost.
  as_members,
};

struct FormatReader {
  /// Whether the bytes start with the family's magic number. Eight of them must be enough.
  bool (*recognises)(Bytes start);

  /// Fills in the parts, or throws a Failure. They come with the ELF file's symbols and external
  /// strings, and may borrow `bytes`, which can go on after the dict. Of the stored form, it must
  /// set at least `format_number`, `length`, `body_size`, `layout` and `ids`.
  void (*read)(Bytes bytes, DictParts& parts);

  /// These two look at the header alone, which may be cut short or damaged.
  bool (*names_parent)(Bytes bytes);
  SymbolSource (*symbol_source)(Bytes bytes);

  Joining joining;

  /// The items of ctf_dump's header section.
  std::vector<std::string> (*describe_header)(const Dict& dict);
};

} // namespace ctf
