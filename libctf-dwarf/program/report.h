// What a conversion has to say besides its result.
#pragma once

#include "unit/output.h"

#include <map>

namespace ctf::dwarf {

struct Report {
  /// How many units were skipped, by the name of their language.
  std::map<std::string, size_t> skipped;
  size_t missing_split_units = 0;
  std::string first_missing;
  /// Why a file that was found is not the one sought.
  std::string refusal;
  Losses losses;
  /// Whether the input is a static library, and whether it or a member is LLVM's bitcode.
  bool is_library = false;
  size_t bitcode_files = 0;
  bool has_dwarf = false;
  bool has_compile_units = false;
  bool has_c_units = false;

  void note_language(uint64_t number);
  void queue_warnings() const;
  /// Says why there are no types, and what to do.
  [[noreturn]] void fail_for_lack_of_types(const char* path) const;
};

} // namespace ctf::dwarf
