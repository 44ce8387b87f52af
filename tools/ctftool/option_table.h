// Every option: how it is spelt, where it applies, what --help says of it, and what it does.
#pragma once

#include "commands.h"
#include "report.h"

namespace tools {

struct Choice {
  const char* name;
  int value;
};

/// An option that means something else to another command has a row for that too.
struct KnownOption {
  const char* name;
  char letter;
  /// Its name in the help, or null if the option takes none.
  const char* value;
  unsigned commands;
  /// Null for --help and --version.
  void (*apply)(Options& to, const char* value);
  const char* help;
  /// The words that its value can be, or null if it is free.
  std::span<const Choice> (*choices)() = nullptr;
};

/// Rows for the same commands stand together.
std::span<const KnownOption> known_options();

/// The entry whose name is word.
template <class Entries>
const auto& choose(const char* what, const Entries& entries, std::string_view word) {
  std::string names;
  for (const auto& entry : entries) {
    if (entry.name == word)
      return entry;
    names.append(names.empty() ? "" : ", ").append(entry.name);
  }
  fail(nowhere, "unknown %s '%s'; choose from %s", what, std::string(word).c_str(), names.c_str());
}

inline constexpr Choice item_kinds[] = {{"struct", CTF_EXT_ITEM_STRUCT},
                                        {"union", CTF_EXT_ITEM_UNION},
                                        {"enum", CTF_EXT_ITEM_ENUM},
                                        {"typedef", CTF_EXT_ITEM_TYPEDEF},
                                        {"number", CTF_EXT_ITEM_NUMBER},
                                        {"forward", CTF_EXT_ITEM_FORWARD},
                                        {"function", CTF_EXT_ITEM_FUNCTION},
                                        {"variable", CTF_EXT_ITEM_VARIABLE},
                                        {"enumerator", CTF_EXT_ITEM_ENUMERATOR},
                                        {"type", CTF_EXT_ITEM_FORWARD - 1}};

/// Decimal, or hexadecimal after 0x.
std::optional<uint64_t> number_in(std::string_view word);

} // namespace tools
