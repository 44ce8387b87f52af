// Saying that a name is not there, what may have been meant, and why a file may lack it.
#pragma once

#include "file_symbols.h"
#include "report.h"

#include <span>

namespace tools {

class MissingNames {
public:
  /// With a path, the file's symbols may explain. Near names are sought in the dicts.
  MissingNames(Place path, std::span<ctf_dict_t* const> dicts) : path_(path), dicts_(dicts) {}

  void report(const char* name);

private:
  std::string near_names(const char* name) const;
  std::string reason_for(const char* name, bool has_near_names);

  Place path_;
  std::span<ctf_dict_t* const> dicts_;
  std::optional<FileSymbols> symbols_;
  size_t count_ = 0;
};

} // namespace tools
