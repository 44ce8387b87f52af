// One type, variable or function by itself, for people to read.
#pragma once

#include "source/printer.h"

namespace ctf::source {

struct DefinitionRequest {
  Style style{};
  bool keeps_utf8 = false;
  /// Either may be null. With a name it is a declaration.
  const char* name = nullptr;
  const char* section = nullptr;
};

/// Ends in a newline. Damage throws a Failure.
void append_definition(const Dict& dict, TypeId id, const DefinitionRequest& request, Text& out);

} // namespace ctf::source
