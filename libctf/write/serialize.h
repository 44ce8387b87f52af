// Writing a dict as GNU v3.
#pragma once

#include "model/dict.h"

namespace ctf {

struct SymbolSection {
  /// In file order. An unindexed section has no use for the names.
  std::vector<Binding> entries;
  bool is_indexed = true;
};

/// What is written besides the types.
struct Contents {
  uint8_t flags = CTF_F_NEWFUNCINFO | CTF_F_DYNSTR;
  SymbolSection objects;
  SymbolSection functions;
  std::vector<Binding> variables;
  /// References to the strings that the ELF file holds, which are then left out.
  const NameMap* external_strings = nullptr;
};

std::vector<Binding> sorted_by_name(const std::vector<Binding>& bindings);

/// All of the dict's symbols and variables, sorted by name.
Contents plain_contents(const Dict& dict);

/// The host's, unless LIBCTF_WRITE_FOREIGN_ENDIAN is set.
endian default_write_order();

/// The uncompressed bytes. The dict remembers the string table, for the next write to extend.
Buffer serialize(Dict& dict, const Contents& contents, endian order);

/// What ctf_write_mem gives.
Buffer write_dict(Dict& dict, size_t threshold);

} // namespace ctf
