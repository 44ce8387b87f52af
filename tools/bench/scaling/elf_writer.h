// ELF files of the 64-bit class, in the host's byte order.
#pragma once

#include "files.h"

#include <string_view>

namespace scaling {

class ElfWriter {
public:
  /// The header that is returned can be changed until the next section is added.
  Elf64_Shdr& add(const char* name, uint32_t type, std::string_view contents);
  /// Adds the strings and then the table.
  void add_symbols(const Symbols& symbols);
  uint32_t last_index() const { return sections_.size() - 1; }
  /// `type` is one of ET_*.
  Bytes finish(int type);

private:
  Bytes file_ = Bytes(sizeof(Elf64_Ehdr), '\0');
  Bytes names_ = Bytes(1, '\0');
  std::vector<Elf64_Shdr> sections_{1};
};

} // namespace scaling
