// The ways in which dicts behave differently. A reader sets them, and the rest of the library asks
// these and never where a dict came from. The defaults are those of a created dict.
#pragma once

#include <cstdint>

namespace ctf {

/// How positional entries, which have no names, are matched with a symbol table.
struct SymbolTraits {
  enum class Counted : uint8_t {
    /// Data and function symbols that are defined and named, less a few markers.
    usual,
    /// Every data and function symbol that is defined.
    all_defined,
  };
  enum class Meaning : uint8_t {
    this_table,
    /// They were made for a table that is not at hand, and can only be passed on.
    another_table,
    /// They describe no table that exists.
    none,
  };

  Counted counted = Counted::usual;
  Meaning meaning = Meaning::this_table;
  /// The dict has an entry for each counted symbol, so a surplus shows that the table has changed.
  bool has_entry_for_each = false;
  /// A child and its parent describe one file, so a symbol's index means the same in both.
  bool shares_table_with_parent = true;
  /// The entries follow the dynamic symbol table.
  bool follows_dynamic_table = false;
};

struct Traits {
  /// Hidden types are found by name too, so several types may compete for one name.
  bool names_repeat = false;
  /// A bit-field is a narrow integer under the name of its base type, and not a slice.
  bool has_integer_bit_fields = false;
  /// The file gave the sizes of numbers in bits. The records have them in bytes.
  bool stored_sizes_in_bits = false;
  /// The file itself says that its array types nest outermost first.
  bool states_array_order = false;
  /// As a child, it refuses a parent whose IDs have another width.
  bool needs_parent_of_same_width = false;
  SymbolTraits symbols{};
};

} // namespace ctf
