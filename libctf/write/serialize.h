// Writing a dict.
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
  std::vector<Binding> labels{};
  /// Null for a dict that is no child.
  const char* parent_name = nullptr;
  const char* parent_label = nullptr;
  const char* cu_name = nullptr;
  /// References to the strings that the ELF file holds, which are then left out.
  const NameMap* external_strings = nullptr;
};

std::vector<Binding> sorted_by_name(const std::vector<Binding>& bindings);

/// Never empty, since a dict is a child exactly when it names a parent.
const char* name_of_parent(const Dict& child);

/// The dict's names, and no symbols or variables.
Contents bare_contents(const Dict& dict);
/// An unindexed section as it is stored.
SymbolSection stored_slots(const Bindings& bindings);

/// All of the dict's symbols and variables, sorted by name.
Contents plain_contents(const Dict& dict);

/// The host's, unless LIBCTF_WRITE_FOREIGN_ENDIAN is set.
endian default_write_order();

/// The uncompressed bytes. The dict remembers the string table, for the next write to extend.
/// All must fit the dialect. A Sun function section has an entry for each of its fields.
Buffer serialize(Dict& dict, const Contents& contents, endian order,
                 const Dialect& dialect = gnu::v3);

/// What ctf_write_mem gives.
Buffer write_dict(Dict& dict, size_t threshold);

} // namespace ctf
