// Making of many dicts one parent and a child for each input that conflicts.
#pragma once

#include "dedup/classes.h"

#include <functional>

namespace ctf {

/// Its name among the outputs.
inline constexpr char linked_parent_name[] = ".ctf";

struct LinkInput : SourceDict {
  /// A CU mapping gives it the same child as the input before it.
  bool shares_child = false;
  /// In GNU mode a CU mapping instead makes one input of several.
  bool is_merged = false;
};

struct LinkOptions {
  /// Types that only one input uses go to its child.
  bool share_only_duplicated = false;
  bool omit_variables = false;
  /// Arrays nest outermost first even if no input's do.
  bool renests_arrays = false;
  /// In GNU mode, the first stage of a many-to-one CU mapping: conflicts stay, hidden, in one dict.
  bool into_one_dict = false;
  /// Some CU mapping is in force, so in GNU mode the inputs' root flags mean nothing.
  bool is_mapped = false;
  const OutputSymbols* output_symbols = nullptr;
  /// Asked about each variable, if set.
  std::function<bool(Dict& input, const char* name, TypeId type)> drops_variable;
  /// The name for a child that is made only for a variable or symbol, if set.
  std::function<const char*(const char* cu_name)> spill_name;
  /// Names of children to make even if they stay empty.
  std::vector<const char*> required_children;
};

/// A child has no parent imported: the parent owns it, and the two would keep each other alive.
struct LinkedChild {
  const char* name;
  DictRef dict;
};

/// Adds the shared types to `parent`, which a failure leaves as it was, and returns the children
/// in the order of their creation. Nothing of the inputs is used afterwards.
std::vector<LinkedChild> deduplicate(std::vector<LinkInput> inputs, const LinkOptions& options,
                                     Dict& parent);

} // namespace ctf
