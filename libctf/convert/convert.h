// Writing a dict in any dialect, whole or as a child of a given parent.
#pragma once

#include "model/dict.h"

#include <optional>

namespace ctf {

struct Conversion {
  const Dialect* dialect = &gnu::v3;
  endian order = endian::native;
  bool compress = false;
  /// In place of the dict's own. A type of 0 stands for the last.
  std::optional<std::vector<Binding>> labels;
  /// The table whose order the symbol sections follow, and whether it is the dynamic one.
  std::optional<SymbolTable> symbols;
  bool symbols_are_dynamic = false;
  /// What to leave out the types of.
  Dict* parent = nullptr;
  const char* parent_name = nullptr;
  const char* parent_label = nullptr;
};

/// What is dropped by design is a warning on the dict. What does not fit is a failure.
Buffer convert(Dict& dict, const Conversion& conversion);

} // namespace ctf
