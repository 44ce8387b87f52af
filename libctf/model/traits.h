// The ways in which dicts behave differently. A reader sets them, and the rest of the library asks
// these and never where a dict came from. The defaults are those of a created dict.
#pragma once

#include <cstdint>
#include <optional>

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
  /// Each named entry says which symbol it describes, so no other symbol has a type.
  bool are_numbered = false;
  /// A child and its parent describe one file, so a symbol's index means the same in both.
  bool shares_table_with_parent = true;
  /// The entries follow the dynamic symbol table.
  bool follows_dynamic_table = false;
  /// That of the table which the entries were made for, if the file says.
  std::optional<uint32_t> checksum{};

  /// The dict says which type each symbol has, and nothing need be inferred from names.
  bool are_certain() const { return has_entry_for_each || are_numbered; }
};

/// Whether the array type for short[2][3] has 2 elements or, inside out, 3. Arrays of an unknown
/// order are taken as they are stored.
enum class ArrayOrder : uint8_t { outermost_first, inside_out, unknown };

struct ArrayTraits {
  ArrayOrder order = ArrayOrder::outermost_first;
  /// The file itself gives the order: in a way that only this library reads, or by a flag.
  bool is_noted = false;
  bool is_flagged = false;
};

/// How many of a dict's types come from files that have annotations and details.
enum class Annotated : uint8_t {
  none,
  some,
  /// None does, but a converter has given it all the annotations and details that it can have.
  converted,
  all,
};

struct Traits {
  /// Hidden types are found by name too, so several types may compete for one name.
  bool names_repeat = false;
  /// The file does not mark root types. Every named record is marked, and of those with one name
  /// the first definition counts as root.
  bool first_is_root = false;
  /// Some enumerators are taken as negative, although the file may mean them to be unsigned.
  bool has_guessed_signs = false;
  /// It stands in for a parent, and its types lack their members and enumerators.
  bool is_outline = false;
  /// A bit-field is a narrow integer under the name of its base type, and not a slice.
  bool has_integer_bit_fields = false;
  /// An enum that is only declared may be stored as one without enumerators.
  bool has_empty_forwards = false;
  /// The file gave the sizes of numbers in bits. The records have them in bytes.
  bool stored_sizes_in_bits = false;
  /// As a child, it refuses a parent whose IDs have another width.
  bool needs_parent_of_same_width = false;
  ArrayTraits arrays{};
  SymbolTraits symbols{};
  Annotated annotated = Annotated::none;

  /// Whether it takes a lookup to learn which types have their names.
  bool has_namesakes() const { return names_repeat | first_is_root; }
};

} // namespace ctf
